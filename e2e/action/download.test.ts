import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { TARGETS } from "../../action/binary.ts";
import { root } from "../site.ts";
import type { GitHub } from "./github.ts";
import { PLANSIFT, test } from "./runner.ts";

const NAME = "plansift-x86_64-unknown-linux-gnu";
const version = execFileSync(PLANSIFT, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const tar = execFileSync("tar", ["-cf", "-", "plansift"], { cwd: dirname(PLANSIFT), maxBuffer: Infinity });
const archive = gzipSync(tar, { level: 0 });
const checksum = createHash("sha256").update(archive).digest("hex");
const WRONG = "0".repeat(64);

function release(github: GitHub, published: string): void {
  const folder = `/makers/plansift/releases/download/v${version}`;
  github.downloads[`${folder}/${NAME}.tar.gz`] = archive;
  github.downloads[`${folder}/${NAME}.sha256`] = `${WRONG}  ${NAME}.zip\n${published}  ${NAME}.tar.gz\n`;
}

test("it downloads the release of its own version", async (job, github) => {
  release(github, checksum);
  const run = await job.run({ binary: "" });
  assert.equal(run.hasFailed, false, run.log);
  assert.match(run.summary, /8 real changes/);
});

test("an archive with another checksum than the published or the pinned one is not run", async (job, github) => {
  for (const [published, sha256] of [[WRONG, ""], [checksum, WRONG]]) {
    release(github, published);
    const run = await job.run({ binary: "", sha256 });
    assert.equal(run.hasFailed, true);
    assert.ok(run.log.includes(`has the checksum ${checksum}, not ${WRONG}`), run.log);
    assert.doesNotMatch(run.log, /real changes/);
  }
  assert.equal((await job.run({ binary: "", sha256: checksum.toUpperCase() })).hasFailed, false);
});

test("without a release for the version or the system, it names the way out", async (job) => {
  assert.match((await job.run({ binary: "" })).log, /::error.*the input "binary".*404/);
  job.environment = { RUNNER_ARCH: "ARM" };
  assert.match((await job.run({ binary: "" })).log, /::error.*No release is built for Linux ARM\..*"binary"/);
});

test("it asks for the targets that the release workflow builds", async () => {
  const workflow = parse(readFileSync(join(root, ".github/workflows/release.yml"), "utf8")) as {
    jobs: { command: { strategy: { matrix: { include: { target: string }[] } } } };
  };
  const built = workflow.jobs.command.strategy.matrix.include.map(({ target }) => target);
  assert.deepEqual(built, Object.values(TARGETS));
});
