// Gets the command: the one given, or the release that has this Action's version.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { retrying, send } from "./github.ts";
import { input, variable } from "./runner.ts";

/** What .github/workflows/release.yml builds, by the runner's system and processor. */
export const TARGETS: Partial<Record<string, string>> = {
  "Linux X64": "x86_64-unknown-linux-gnu",
  "Linux ARM64": "aarch64-unknown-linux-gnu",
  "macOS X64": "x86_64-apple-darwin",
  "macOS ARM64": "aarch64-apple-darwin",
  "Windows X64": "x86_64-pc-windows-msvc",
};

const CURE = 'Install plansift in an earlier step, and name it in the input "binary".';

export async function binary(workingDirectory: string, folder: string): Promise<string> {
  const given = input("binary");
  // A bare name is looked for on PATH.
  if (given) return basename(given) === given ? given : resolve(workingDirectory, given);

  const system = `${variable("RUNNER_OS")} ${variable("RUNNER_ARCH")}`;
  const target = TARGETS[system];
  if (!target) throw new Error(`No release is built for ${system}. ${CURE}`);
  const archive = `plansift-${target}.tar.gz`;
  const bytes = await download(archive);
  const expected = input("sha256").toLowerCase() || (await publishedChecksum(target, archive));
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) throw new Error(`${archive} has the checksum ${actual}, not ${expected}, so it was not run.`);

  const command = system.startsWith("Windows") ? "plansift.exe" : "plansift";
  writeFileSync(join(folder, archive), bytes);
  // The name is relative because GNU tar takes a Windows drive for a host.
  execFileSync("tar", ["-xzf", archive, command], { cwd: folder });
  return join(folder, command);
}

async function publishedChecksum(target: string, archive: string): Promise<string> {
  const lines = (await download(`plansift-${target}.sha256`)).toString().split("\n");
  const line = lines.find((line) => line.trimEnd().endsWith(archive));
  if (!line) throw new Error(`The release has no checksum for ${archive}, so it was not run.`);
  return line.split(" ")[0];
}

async function download(file: string): Promise<Buffer> {
  const repository = process.env.ACTION_REPOSITORY;
  if (!repository) throw new Error(`An Action that is used by its path has no release to download. ${CURE}`);
  const url = `${variable("GITHUB_SERVER_URL")}/${repository}/releases/download/v${version()}/${file}`;
  try {
    return (await retrying(() => send(url))).body;
  } catch (cause) {
    throw new Error(`Use a released version of this Action, or the input "binary". The download failed`, { cause });
  }
}

/** From the source and not from the tag, which a workflow that pins a commit does not name. */
export function version(): string {
  const manifest = readFileSync(new URL("../Cargo.toml", import.meta.url), "utf8");
  const version = manifest.match(/^version = "(.+)"/m)?.[1];
  if (!version) throw new Error(`This Action's Cargo.toml has no version. ${CURE}`);
  return version;
}
