// The text of the summary and of the comment: the command's Markdown, in a frame that says which run it is from.

import type { Review } from "./review.ts";

/** A comment holds 65,536 characters. What is put around the report is clipped to fit in the rest. */
export const MARKDOWN_LIMIT = 58_000;
const LONGEST_COMPLAINTS = 3_000;
const LONGEST_SPAN = 200;

export interface Origin {
  commit: string;
  runUrl: string;
  artifactUrl?: string;
}

export function message(review: Review, { commit, runUrl, artifactUrl }: Origin): string {
  const links = [`[Run](${runUrl})`, ...(artifactUrl ? [`[Full report](${artifactUrl})`] : [])];
  const verdict = {
    passed: [],
    tripped: ["**The gate tripped.**", block(review.complaints)],
    failed: ["**This plan could not be reviewed.**", block(review.complaints)],
  }[review.outcome];
  const parts = [
    [`**plansift** ${code(review.name)} at ${code(commit.slice(0, 7))}`, ...links].join(" · "),
    ...verdict,
    ...review.notes.map((note) => `> ${note}`),
    review.markdown,
  ];
  return `${parts.join("\n\n").trimEnd()}\n`;
}

/** Text that stays text. */
export function code(text: string): string {
  const line = clipped(text, LONGEST_SPAN).replace(/[\r\n]+/g, " ");
  const fence = fenceFor(line, "`");
  return line.includes("`") ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Indented, since a fence would have to be longer than any in the text. */
function block(text: string): string {
  const lines = text.split(/[\r\n]+/).map((line) => `    ${line}`);
  return clipped(lines.join("\n"), LONGEST_COMPLAINTS);
}

function fenceFor(text: string, fence: string): string {
  return text.includes(fence) ? fenceFor(text, `${fence}\``) : fence;
}

function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
