// What a redaction costs a store of many messages, and how long it keeps others waiting: node bench/redaction.js [MESSAGES]
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { OWNER } from "../packages/core-contracts/dist/index.js";
import { openDatabase } from "../packages/database/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { messageOf, textOf } from "./corpus.js";

const size = Number(process.argv[2] ?? 59_000);
const folder = mkdtempSync(join(tmpdir(), "keelson-redaction-"));
const [file, path] = [join(folder, "keelson.db"), join(folder, "messages.jsonl")];

const opened = await openDatabase(file);
let held = [];
const transaction = (work, options) =>
  opened.transaction(async (tx) => {
    const began = performance.now();
    return work(tx).finally(() => held.push(performance.now() - began));
  }, options);
const keelson = await createKeelson({ database: { ...opened, transaction }, background: false });

try {
  const messages = Array.from({ length: size }, (_, at) => messageOf(at));
  writeFileSync(path, messages.map((one) => JSON.stringify(one)).join("\n"));
  await keelson.import({ path });
  for (const endUser of ["kit", "jo"]) {
    const caller = { ...OWNER, onBehalfOf: { endUser, conversation: endUser } };
    const conversation = keelson.gate.conversation(caller, {
      entrance: "bench",
      conversation: endUser,
    });
    for (let at = 0; at < size / 100; at += 1) {
      const call = { id: `${at}`, name: "read", arguments: "{}" };
      await conversation.admit(call, { value: textOf(size + at).repeat(20), isError: false });
    }
    await keelson.as(caller).remember({ text: textOf(2 * size) });
  }
  console.log(`${size} messages, in ${(statSync(file).size / 2 ** 20).toFixed(0)} MiB`);

  const rows = {};
  for (const [name, request] of Object.entries({
    "a preview": { endUser: "kit" },
    "an end user": { endUser: "kit", confirm: true },
    "some words": { text: textOf(7).split(" ").slice(0, 3).join(" "), confirm: true },
    "the project": { project: "default", confirm: true },
  })) {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    const [began, cpu] = [performance.now(), process.cpuUsage()];
    held = [];
    delays.enable();
    await keelson.redact({ ...request, reason: "Asked for." });
    delays.disable();
    const { user, system } = process.cpuUsage(cpu);
    rows[name] = {
      ms: Math.round(performance.now() - began),
      "CPU ms": Math.round((user + system) / 1000),
      transactions: held.length,
      "longest ms": Math.round(Math.max(0, ...held)),
      "event loop p99 ms": Math.round(delays.percentile(99) / 1e6),
      "and longest": Math.round(delays.max / 1e6),
    };
  }
  console.table(rows);
} finally {
  await keelson.close();
  rmSync(folder, { recursive: true, force: true });
}
