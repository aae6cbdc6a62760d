// How fast events go in, and how search scales, as ratios within one run: node bench/history.js [SMALL] [LARGE]
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { eventAt, MANIFEST, timeAt } from "./history/events.js";
import { openRaw } from "./history/raw.js";

const [small = 100_000, large = 1_000_000] = process.argv.slice(2).map(Number);
const BATCH = 1000;
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));

const batchAt = (start) => Array.from({ length: BATCH }, (_, at) => eventAt(start + at));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const figure = (count) => Math.round(count).toLocaleString("en-US");
async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
async function open(name) {
  const keelson = await createKeelson({ database: join(folder, name), background: false });
  await keelson.appsRegister(MANIFEST);
  return keelson;
}

/** The two take turns with each batch, so that a busy moment falls on both. */
async function ingest(keelson) {
  await (await open("raw.db")).close();
  const raw = openRaw(join(folder, "raw.db"));
  const took = { raw: 0, keelson: 0 };
  for (let start = 0; start < small; start += BATCH) {
    const events = batchAt(start);
    took.raw += await timed(raw.prepare(events));
    took.keelson += await timed(() => keelson.eventsAdd({ events }));
  }
  raw.close();
  const [own, bare] = [took.keelson, took.raw].map((ms) => (1000 * small) / ms);
  console.log(
    `Ingest: ${figure(own)} events a second, against ${figure(bare)} raw: ${(own / bare).toFixed(2)} of its rate.`,
  );
}

const SEARCHES = {
  "the newest": () => ({}),
  "a type": () => ({ type: "order.cancelled" }),
  "a type, in an hour": (at) => ({
    type: "order.placed",
    since: timeAt(at),
    until: timeAt(at + 3600),
  }),
  "a correlation": (at) => ({ correlation: eventAt(at).correlationid }),
  "a unique value": (at) => ({ fields: { order: eventAt(at).data.order } }),
  "a common value and a type": (at) => ({
    type: "order.placed",
    fields: { city: eventAt(at).data.city },
  }),
  "a word": (at) => ({ words: eventAt(at).data.note.split(" ")[0] }),
  "two words": (at) => ({ words: eventAt(at).data.note.split(" ").slice(0, 2).join(" ") }),
  "a phrase": (at) => ({ phrase: eventAt(at).data.note.split(" ").slice(0, 3).join(" ") }),
};

async function search(stores) {
  for (const [name, filterAt] of Object.entries(SEARCHES)) {
    const times = stores.map(() => []);
    for (let round = 0; round < 300; round += 1) {
      for (const [at, keelson] of stores.entries())
        times[at].push(await timed(() => keelson.eventsSearch(filterAt((round * 7919) % small))));
    }
    const [few, many] = times.map(median);
    console.log(
      `Search by ${name}: ${few.toFixed(2)} ms at ${figure(small)}, ${many.toFixed(2)} ms at ${figure(large)}: ${(many / few).toFixed(2)} times.`,
    );
  }
}

try {
  const few = await open("small.db");
  await ingest(few);
  if (large > small) {
    await few.backup({ path: join(folder, "large.db") });
    const many = await open("large.db");
    const took = await timed(async () => {
      for (let start = small; start < large; start += BATCH)
        await many.eventsAdd({ events: batchAt(start) });
    });
    const size = statSync(join(folder, "large.db")).size / large;
    console.log(
      `Up to ${figure(large)}: ${figure((1000 * (large - small)) / took)} events a second, and ${figure(size)} bytes each.`,
    );
    await search([few, many]);
    await many.close();
  }
  await few.close();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
