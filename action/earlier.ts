// Chooses what the plan is compared with.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, getPages, inRepository, isForbidden, retrying } from "./github.ts";
import { code } from "./markdown.ts";
import type { Choice } from "./review.ts";
import { annotate, input, messageOf, pullRequest, type PullRequest } from "./runner.ts";

interface Artifact {
  id: number;
  expired: boolean;
  workflow_run: { head_repository_id: number; head_sha: string };
}

/** With nothing to compare with, the review goes on unmarked, and the command refuses a gate that needs the marks. */
export async function earlier(artifactName: string, folder: string): Promise<Choice> {
  const since = input("since");
  if (since !== "previous-push") return { flags: since ? [`--since=${since}`] : [] };
  const pull = pullRequest();
  if (!pull) return { flags: [] };
  try {
    const artifact = await retrying(() => ofPreviousPush(artifactName, pull));
    if (!artifact) return { flags: [] };
    const { body } = await retrying(() => call(inRepository(`actions/artifacts/${artifact.id}/zip`)));
    const path = join(folder, "previous-push.zip");
    writeFileSync(path, body);
    const commit = code(artifact.workflow_run.head_sha.slice(0, 7));
    return { flags: [`--since=${path}`], note: `Compared with the plan of commit ${commit}.` };
  } catch (error) {
    const cure = isForbidden(error) ? ' The job needs "actions: read".' : "";
    annotate("warning", `The report of the previous push could not be fetched.${cure} ${messageOf(error)}`);
    return { flags: [], note: "Not compared with the previous push, whose report could not be fetched." };
  }
}

async function ofPreviousPush(name: string, { head }: PullRequest): Promise<Artifact | undefined> {
  const list = inRepository(`actions/artifacts?per_page=100&name=${encodeURIComponent(name)}`);
  const pages = await getPages<{ artifacts: Artifact[] }>(list);
  // A run for someone else's fork can upload under any name.
  const isEarlierPush = ({ expired, workflow_run: run }: Artifact) =>
    !expired && run.head_repository_id === head.repo?.id && run.head_sha !== head.sha;
  const artifacts = pages.flatMap((page) => page.artifacts).filter(isEarlierPush);
  return artifacts.sort((one, other) => one.id - other.id).at(-1);
}
