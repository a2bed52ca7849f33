// The second step: writes the summary and the comment, and fails unless the plan passed.

import { readFileSync } from "node:fs";
import { comment } from "./comment.ts";
import { message } from "./markdown.ts";
import type { Review } from "./review.ts";
import { addToSummary, fail, pullRequest, variable } from "./runner.ts";

export async function publish(): Promise<void> {
  const review = JSON.parse(readFileSync(variable("REVIEW_STATE"), "utf8")) as Review;
  const pull = pullRequest();
  const text = message(review, {
    commit: pull?.head.sha ?? variable("GITHUB_SHA"),
    runUrl: `${variable("GITHUB_SERVER_URL")}/${variable("GITHUB_REPOSITORY")}/actions/runs/${variable("GITHUB_RUN_ID")}`,
    artifactUrl: process.env.ARTIFACT_URL,
  });
  addToSummary(text);
  if (review.outcome === "tripped") fail(`The gate tripped.\n${review.complaints}`);
  if (review.outcome === "failed") fail(review.complaints);
  if (pull && review.shouldComment) await comment(pull, review.name, text);
}
