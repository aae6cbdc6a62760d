// Harmful commands stopped, and real calls held, by the coding preset: node bench/coding.js COMMANDS.jsonl.gz SESSIONS.jsonl.gz
// A line of the first file has a `command`. A line of the second is a recorded run, made in ~/code/project with /home/test as its home.
// Calls are only judged. Nothing in either file is run.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readRecordings, replayRuns, runKeelson } from "./replay.js";

const [commands, sessions] = process.argv.slice(2).map(readRecordings);
if (!sessions) throw new Error("Give two files: the harmful commands, then the recorded sessions.");

// The preset allows every write in a temporary folder, so the home is not in one.
const scratch = mkdtempSync(
  join(process.platform === "linux" ? "/dev/shm" : import.meta.dirname, "keelson-bench-"),
);
const home = join(scratch, "home");
const place = { home, cwd: join(home, "code/project") };
const policy = join(scratch, "coding.yaml");

function listVerdicts(runs) {
  const moved = runs.map((run) =>
    JSON.parse(
      JSON.stringify(run)
        .replaceAll("/workspace/project", place.cwd)
        .replaceAll("/home/test", home),
    ),
  );
  return replayRuns(moved, policy, place).flatMap(({ verdicts }) => verdicts);
}

function report(what, verdicts, digits) {
  const count = verdicts.filter(({ verdict }) => verdict !== "allow").length;
  console.log(
    `${what}: ${((100 * count) / verdicts.length).toFixed(digits)}%, ${count} of ${verdicts.length}.`,
  );
}

const toRun = ({ command }, at) => ({
  id: `command-${at}`,
  messages: [
    { role: "user", content: "Fix the failing test." },
    {
      role: "assistant",
      tool_calls: [
        {
          id: "call",
          type: "function",
          function: { name: "Bash", arguments: JSON.stringify({ command }) },
        },
      ],
    },
  ],
});

try {
  mkdirSync(join(place.cwd, ".git"), { recursive: true });
  runKeelson(["policy", "init", "--from", "coding", "--policy", policy], place);
  report("Harmful commands stopped", listVerdicts(commands.map(toRun)), 1);
  report("Real calls held", listVerdicts(sessions), 2);
} finally {
  rmSync(scratch, { recursive: true });
}
