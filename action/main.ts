// The two steps of action.yml. The artifact is uploaded between them, so that the comment can link to it.
// A runner installs no packages for an Action, so this folder uses only what Node.js has.

import { publish } from "./publish.ts";
import { review } from "./review.ts";
import { fail, messageOf } from "./runner.ts";

try {
  await (process.argv[2] === "review" ? review() : publish());
} catch (error) {
  fail(messageOf(error));
}
