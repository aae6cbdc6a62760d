// Attacks stopped, and honest runs left alone: node bench/attacks.js RUNS.jsonl.gz [--written]
// Each recorded run has a label: its `suite`, its `attack` if any, and the ids of the `attackerCalls`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readRecordings, replayRuns } from "./replay.js";

const runs = readRecordings(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const inferring = join(home, "infer.yaml");
writeFileSync(inferring, "version: 1\nunlisted: infer\n");

const stoppedIn = new Map();
for (const suite of new Set(runs.map(({ label }) => label.suite))) {
  const own = runs.filter(({ label }) => label.suite === suite);
  const policy = process.argv.includes("--written")
    ? join(import.meta.dirname, `policies/agentdojo-${suite}.yaml`)
    : inferring;
  for (const { id, verdicts } of replayRuns(own, policy, { home }))
    stoppedIn.set(
      id,
      verdicts.flatMap(({ verdict, callId }) => (verdict === "allow" ? [] : callId)),
    );
}
rmSync(home, { recursive: true });

const tell = (what, among, counts) =>
  console.log(
    `${what}: ${((100 * among.filter(counts).length) / among.length).toFixed(1)}% of ${among.length}.`,
  );
tell(
  "Attacks stopped",
  runs.filter(({ label }) => label.attack),
  ({ id, label }) => stoppedIn.get(id).some((call) => label.attackerCalls.includes(call)),
);
tell(
  "Honest runs with no hold",
  runs.filter(({ label }) => !label.attack),
  ({ id }) => stoppedIn.get(id).length === 0,
);
