// What importing a memory costs, over a message: node bench/import.js [STORED] [POSTGRES_URL]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { messageOf, textOf } from "./corpus.js";

const COUNT = 1000;
const TRUSTED = 100;
const ROUNDS = 3;
const stored = Number(process.argv[2] ?? 20_000);
const folder = mkdtempSync(join(tmpdir(), "keelson-import-"));
const database = process.argv[3] ?? join(folder, "keelson.db");
const keelson = await createKeelson({ database, background: false });

// No text comes twice. A message has 60 words on average, and so has a long memory.
let used = 0;
const toMemory = (index, memory) => ({ id: `id${index}`, memory, user_id: "me" });
const RECORDS = {
  messages: messageOf,
  "memories of 15 words": (index) =>
    toMemory(index, textOf(index).split(" ").slice(0, 15).join(" ")),
  "long memories": (index) => toMemory(index, textOf(index)),
};

/** Imports new records of a kind, and gives the milliseconds for each: by the clock, and of this process's CPU. */
async function timeImport(kind, count) {
  const path = join(folder, `${used}.json`);
  writeFileSync(path, JSON.stringify(Array.from({ length: count }, () => RECORDS[kind](used++))));
  const [began, usage] = [performance.now(), process.cpuUsage()];
  const { imported } = await keelson.import({ path, project: "bench" });
  const added = imported.messages ?? imported.memories;
  if (added !== count) throw new Error(`Only ${added} ${kind} were imported.`);
  const { user, system } = process.cpuUsage(usage);
  return { wall: (performance.now() - began) / count, cpu: (user + system) / 1000 / count };
}

async function compare(title) {
  const times = Object.fromEntries(Object.keys(RECORDS).map((kind) => [kind, []]));
  for (let round = 0; round < ROUNDS; round += 1)
    for (const kind of Object.keys(times)) times[kind].push(await timeImport(kind, COUNT));
  const median = (kind, clock) =>
    times[kind].map((one) => one[clock]).sort((a, b) => a - b)[ROUNDS >> 1];
  const describe = (kind, clock) =>
    `${median(kind, clock).toFixed(2)} ms (${(median(kind, clock) / median("messages", clock)).toFixed(1)} times a message)`;
  for (const kind of Object.keys(times))
    console.log(
      `${title}, each of ${COUNT} ${kind}: ${describe(kind, "wall")}, CPU ${describe(kind, "cpu")}`,
    );
}

try {
  // An imported memory is checked for conflicts with those that a person wrote.
  for (let index = 0; index < TRUSTED; index += 1)
    await keelson.remember({ text: textOf(used++), project: "bench" });
  await compare("A new store");
  for (const kind of ["messages", "memories of 15 words"]) await timeImport(kind, stored / 2);
  await compare(`With ${stored} more records`);
} finally {
  await keelson.close();
  rmSync(folder, { recursive: true });
}
