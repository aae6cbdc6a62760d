// What macros save on other tasks, and how mining scales: node bench/macros.js RUNS POLICY [SPLITS]
// RUNS is a JSON Lines file of recorded runs, gzipped or not, each with its task in label.task.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { parsePolicy } from "../packages/safety/dist/index.js";

const [path, policyFile, splits = "10"] = process.argv.slice(2);
const bytes = readFileSync(path);
const runs = `${path.endsWith(".gz") ? gunzipSync(bytes) : bytes}`
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const policy = parsePolicy(readFileSync(policyFile, "utf8"), policyFile);
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const keelson = await createKeelson({
  database: join(folder, "store.db"),
  policy,
  background: false,
});
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function fileOf(some) {
  const file = join(folder, "runs.jsonl");
  writeFileSync(
    file,
    some.map(({ id, messages, success }) => JSON.stringify({ id, messages, success })).join("\n"),
  );
  return file;
}

let projects = 0;
async function mine(some) {
  const project = `p${++projects}`;
  await keelson.import({ path: fileOf(some), project });
  const began = performance.now();
  const { runs: read } = await keelson.macroMine({ project, limit: some.length });
  return { project, read, ms: performance.now() - began };
}

/** The tasks are halved at random, and each half's macros are replayed on the other's successes. */
async function score(seed) {
  const hash = (task) => createHash("sha256").update(`${seed} ${task}`).digest("hex");
  const tasks = [...new Set(runs.map(({ label }) => label.task))].sort((a, b) =>
    hash(a) < hash(b) ? -1 : 1,
  );
  const half = (side) => runs.filter(({ label }) => tasks.indexOf(label.task) % 2 === side);
  const totals = [];
  for (const side of [0, 1]) {
    const { project } = await mine(half(side));
    const others = half(1 - side).filter(({ success }) => success);
    totals.push((await keelson.macroReplay({ path: fileOf(others), project })).savings);
  }
  const percent = (part, whole) =>
    (100 * (totals[0][part] + totals[1][part])) / (totals[0][whole] + totals[1][whole]);
  return {
    "Turns saved": percent("turnsSaved", "turns"),
    "Extra calls": percent("extraCalls", "calls"),
  };
}

const scores = [];
for (let seed = 0; seed < Number(splits); seed += 1) scores.push(await score(seed));
for (const name of Object.keys(scores[0] ?? {})) {
  const all = scores.map((one) => one[name]);
  const [middle, least, most] = [median(all), Math.min(...all), Math.max(...all)].map((one) =>
    one.toFixed(1),
  );
  console.log(`${name}, over ${splits} splits: ${middle}%, from ${least}% to ${most}%`);
}

/** Each copy has digits of its own in its ids, so that it is about other customers and orders. */
const copyOf = (run, copy) =>
  JSON.parse(
    JSON.stringify({ ...run, id: `${run.id} copy ${copy}` }).replace(
      /(?<=[_A-Z])\d{3,}/g,
      (digits) => `${copy}${digits}`,
    ),
  );
const tenfold = Array.from({ length: 10 }, (_, copy) =>
  runs.map((run) => copyOf(run, copy)),
).flat();
await mine(runs);
const rounds = [];
for (let round = 0; round < 3; round += 1) rounds.push([await mine(runs), await mine(tenfold)]);
const [few, many] = [0, 1].map(
  (at) =>
    `${rounds[0][at].read} runs in ${Math.round(median(rounds.map((round) => round[at].ms)))} ms`,
);
const ratios = rounds.map(([small, large]) => large.ms / small.ms);
console.log(
  `Mined ${few}, and ${many}. Ratio: ${median(ratios).toFixed(1)} (${ratios.map((one) => one.toFixed(1)).join(", ")})`,
);

await keelson.close();
rmSync(folder, { recursive: true });
