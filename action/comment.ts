// Keeps one comment on a pull request for each plan's name.

import { createHash } from "node:crypto";
import { call, get, getPages, inRepository, isForbidden, retrying } from "./github.ts";
import { annotate, messageOf, type PullRequest } from "./runner.ts";

interface User {
  login: string;
  type: string;
}

interface Comment {
  id: number;
  body?: string;
  /** Null once the account is deleted. */
  user: User | null;
}

export async function comment(pull: PullRequest, name: string, text: string): Promise<void> {
  const marker = `<!-- plansift ${createHash("sha256").update(name).digest("hex").slice(0, 16)} -->`;
  try {
    await retrying(() => write(pull, marker, `${marker}\n\n${text}`));
  } catch (cause) {
    if (!isForbidden(cause)) throw new Error("The comment could not be written, so it may show an older plan", { cause });
    const cure = 'A comment needs "pull-requests: write", which a run for a fork never has.';
    annotate("warning", `The review is only in the job summary. ${cure} ${messageOf(cause)}`);
  }
}

async function write(pull: PullRequest, marker: string, body: string): Promise<void> {
  const comments = inRepository(`issues/${pull.number}/comments`);
  const all = (await getPages<Comment[]>(`${comments}?per_page=100`)).flat();
  // Anyone can post the marker, and could then edit a review that was written into their comment.
  const own = all.filter((comment) => comment.body?.startsWith(marker)).find(await isByThisToken());

  const now = await get<PullRequest>(inRepository(`pulls/${pull.number}`));
  if (own && now.head.sha !== pull.head.sha) {
    annotate("notice", "The pull request has a newer commit, so the comment is left to the run for that.");
  } else if (own) {
    await call(inRepository(`issues/comments/${own.id}`), { method: "PATCH", body: { body } });
  } else {
    await call(comments, { method: "POST", body: { body } });
  }
}

/** The token of a workflow or an app may not ask who it is. It comments as a bot. */
async function isByThisToken(): Promise<(comment: Comment) => boolean> {
  try {
    const { login } = await get<User>("/user");
    return ({ user }) => user?.login === login;
  } catch (error) {
    if (!isForbidden(error)) throw error;
    return ({ user }) => user?.type === "Bot";
  }
}
