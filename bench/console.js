// How the console's pages scale, as ratios within one run: node bench/console.js [SMALL] [LARGE]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGateway } from "../apps/gateway/dist/index.js";
import { OWNER } from "../packages/core-contracts/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { messageOf, textOf } from "./corpus.js";
import { eventAt, MANIFEST } from "./history/events.js";

const sizes = [1000, 100_000].map((usual, at) => Number(process.argv[2 + at] ?? usual));
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const PAGES = [
  ...["", "/memory", "/memory?show=messages", `/memory?query=${textOf(7).slice(0, 30)}`, "/brief"],
  ...["/runs", "/events", "/events?app=keelson", "/people", "/learning", "/health"],
];

const range = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);
const runOf = (at) => ({
  id: `r${at}`,
  messages: ["user", "assistant"].map((role) => ({ role, content: textOf(at).slice(0, 80) })),
});

/** So many messages and events, a tenth as many runs, and a fiftieth as many memories and strangers. A hundred memories wait. */
async function filled(size) {
  const keelson = await createKeelson({ database: join(folder, `${size}.db`), background: false });
  for (const at of range(size / 50)) {
    await keelson.remember({ text: textOf(size + at).slice(0, 120) });
    await keelson.authenticate({ channel: "web", person: { identifier: `visitor-${at}` } });
  }
  const { key } = await keelson.keyCreate({ name: "proposer", profile: "proposer" });
  const proposer = keelson.as(await keelson.authenticate(key));
  for (const at of range(100)) await proposer.remember({ text: textOf(-at - 2).slice(0, 120) });
  for (const [make, count] of [
    [messageOf, size],
    [runOf, size / 10],
  ]) {
    const path = join(folder, `${make.name}.jsonl`);
    writeFileSync(
      path,
      range(count)
        .map((at) => JSON.stringify(make(at)))
        .join("\n"),
    );
    await keelson.import({ path });
  }
  await keelson.appsRegister(MANIFEST);
  for (let from = 0; from < size; from += 1000)
    await keelson.eventsAdd({ events: range(1000, from).map(eventAt) });

  const gateway = createGateway(keelson, { version: "1", onError: console.error });
  const headers = { cookie: `keelson_session=${await keelson.host.sessions.open(OWNER)}` };
  async function time(path) {
    const began = performance.now();
    const response = await gateway(new Request(`http://localhost/console${path}`, { headers }));
    if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
    await response.text();
    return performance.now() - began;
  }
  return { keelson, time };
}

try {
  const stores = [await filled(sizes[0]), await filled(sizes[1])];
  for (const path of PAGES) {
    const times = [[], []];
    for (const _ of range(15))
      for (const [at, { time }] of stores.entries()) times[at].push(await time(path));
    const [few, many] = times.map((all) => all.toSorted((a, b) => a - b)[7]);
    console.log(
      `/console${path}: ${few.toFixed(0)} ms, then ${many.toFixed(0)} ms: ${(many / few).toFixed(1)} times.`,
    );
  }
  for (const { keelson } of stores) await keelson.close();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
