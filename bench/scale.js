// How recall and import scale, as ratios within one run: node bench/scale.js [SMALL] [LARGE]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, textOf } from "./corpus.js";

const [small = 100_000, large = 1_000_000] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), "keelson-scale-"));
const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const env = {
  ...process.env,
  KEELSON_HOME: folder,
  KEELSON_DATABASE_URL: "",
  KEELSON_EMBEDDINGS: "off",
};
const node = (...args) =>
  execFileSync(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });

function seconds(work) {
  const began = performance.now();
  work();
  return (performance.now() - began) / 1000;
}

function importRange(from, to) {
  const file = join(folder, `${from}.jsonl`);
  for (let start = from; start < to; start += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, to - start) }, (_, at) =>
      JSON.stringify(messageOf(start + at)),
    );
    appendFileSync(file, `${lines.join("\n")}\n`);
  }
  return seconds(() =>
    node(pathOf("../apps/cli/bin/keelson.js"), "import", file, "--project", "bench"),
  );
}

function bareInsert(count) {
  const Sqlite = createRequire(pathOf("../apps/cli/package.json"))("better-sqlite3");
  const texts = Array.from({ length: count }, (_, index) => textOf(index));
  const database = new Sqlite(join(folder, "bare.db"));
  database.exec("create virtual table bare using fts5(body, tokenize='porter unicode61')");
  const insert = database.prepare("insert into bare values (?)");
  const took = seconds(database.transaction(() => texts.map((text) => insert.run(text))));
  database.close();
  return took;
}

/** In a process of its own, so that its memory is its own. */
function ask(size, mode) {
  const measured = JSON.parse(
    node(pathOf("time-recall.js"), join(folder, "keelson.db"), `${size}`, mode),
  );
  console.log(
    `${size} ${mode}: p95 ${measured.p95.toFixed(1)} ms, ${measured.megabytes} MB, found ${measured.found}%`,
  );
  return measured;
}

try {
  const [bare, ours] = [bareInsert(small), importRange(0, small)];
  console.log(
    `${small} import: ${ours.toFixed(1)} s, bare FTS5 ${bare.toFixed(1)} s, ${(ours / bare).toFixed(1)} times as long`,
  );
  const text = ask(small, "text");
  node(pathOf("time-recall.js"), join(folder, "keelson.db"), `${small}`, "embed");
  console.log(`hybrid costs ${(ask(small, "hybrid").p95 / text.p95).toFixed(2)} times full text`);
  node(pathOf("time-recall.js"), join(folder, "keelson.db"), `${small}`, "add-customers");
  const customer = ask(small, "customer");
  console.log(
    `a customer's recall costs ${(customer.p95 / text.p95).toFixed(2)} times the owner's`,
  );
  if (large > small) {
    importRange(small, large);
    console.log(`p95 grows ${(ask(large, "text").p95 / text.p95).toFixed(2)} times`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
