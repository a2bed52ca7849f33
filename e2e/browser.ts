import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const installed = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);

/** Undefined leaves it to Playwright's own download. scripts/setup.sh looks in the same places. */
export const executablePath: string | undefined = process.env.CHROMIUM ?? installed.find((path) => existsSync(path));
