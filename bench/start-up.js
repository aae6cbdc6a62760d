// How long the command takes to start, beside an empty Node process: node bench/start-up.js
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROUNDS = 41;
const bin = join(import.meta.dirname, "../apps/cli/bin/keelson.js");
const home = mkdtempSync(join(tmpdir(), "keelson-start-"));
const options = { cwd: home, env: { HOME: home, KEELSON_HOME: home } };

const cases = [
  ["-e", ""],
  [bin, "--help"],
  [bin, "recall", "--help"],
  [bin, "remember", "We deploy on Tuesdays."],
  [bin, "recall", "deploys"],
  [bin, "status"],
  [bin, "inbox"],
  // It ends at once, since its input has.
  [bin, "mcp"],
];
const samples = cases.map(() => []);
for (let round = 0; round < ROUNDS; round += 1) {
  for (const [at, args] of cases.entries()) {
    const began = performance.now();
    execFileSync(process.execPath, args, options);
    samples[at].push(performance.now() - began);
  }
}
rmSync(home, { recursive: true });

const [empty, ...medians] = samples.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(`An empty Node process: ${empty.toFixed(0)} ms.`);
for (const [at, median] of medians.entries()) {
  const command = cases[at + 1].slice(1).join(" ");
  console.log(
    `keelson ${command}: ${median.toFixed(0)} ms, ${(median / empty).toFixed(1)} times that.`,
  );
}
