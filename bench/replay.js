// What the benchmarks of the checkpoint share: reading recorded runs, and judging them with `keelson guard replay`.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const BIN = join(import.meta.dirname, "../apps/cli/bin/keelson.js");

export const parseLines = (text) =>
  `${text}`
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const readRecordings = (path) => parseLines(gunzipSync(readFileSync(path)));

export const runKeelson = (args, { home, cwd }) =>
  execFileSync(process.execPath, [BIN, ...args], { env: { HOME: home }, cwd, maxBuffer: 2 ** 28 });

/** Returns each run's id and verdicts. `place` has a temporary `home`, and may have the `cwd` that the calls are made in. */
export function replayRuns(runs, policy, place) {
  const file = join(place.home, "runs.jsonl");
  writeFileSync(file, runs.map(({ id, messages }) => JSON.stringify({ id, messages })).join("\n"));
  return parseLines(runKeelson(["guard", "replay", file, "--policy", policy, "--json"], place));
}
