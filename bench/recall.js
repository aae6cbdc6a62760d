// Evidence recall@10, beside plain full text: node bench/recall.js CASES.jsonl.gz [--first N] [--pooled]
// KEELSON_EMBEDDINGS, and KEELSON_DATABASE_URL with an empty database, apply as they do for the command.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Sqlite from "better-sqlite3";
import { createKeelson, loadConfig } from "../packages/runtime/dist/index.js";
import { readCases } from "./peers/cases.js";

const { values, positionals } = parseArgs({
  options: { first: { type: "string" }, pooled: { type: "boolean" } },
  allowPositionals: true,
});
const corpora = readCases(positionals[0]).slice(0, Number(values.first ?? Infinity));
const placeOf = ({ project }) => (values.pooled ? "all" : project);
const messages = corpora.flatMap((corpus) =>
  corpus.messages.map((message) => ({
    ...message,
    id: `${corpus.project} ${message.id}`,
    session: `${corpus.project} ${message.session}`,
    project: placeOf(corpus),
  })),
);

const home = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const config = await loadConfig({ env: { ...process.env, KEELSON_HOME: home } });
const keelson = await createKeelson({ ...config, background: false });
const path = join(home, "messages.jsonl");
writeFileSync(path, messages.map((message) => JSON.stringify(message)).join("\n"));
await keelson.import({ path });
if (config.embedder) await keelson.reindex();

const plain = new Map();
for (const { project, id, name, content } of messages) {
  if (!plain.has(project)) {
    const table = "create virtual table said using fts5(id unindexed, text, tokenize = porter)";
    plain.set(project, new Sqlite(":memory:").exec(table));
  }
  const text = name ? `${name}: ${content}` : content;
  plain.get(project).prepare("insert into said values (?, ?)").run(id, text);
}

const SYSTEMS = {
  Keelson: async (project, { query, now }) =>
    (await keelson.recall({ project, query, now, limit: 10 })).results.map(({ ref }) => ref),
  "Plain FTS5": (project, { query }) =>
    plain
      .get(project)
      .prepare("select id from said where said match ? order by rank limit 10")
      .pluck()
      .all(
        query
          .match(/[\p{L}\p{N}]+/gu)
          .map((word) => `"${word}"`)
          .join(" OR "),
      ),
};

const meanOf = (rows) =>
  ((100 * rows.reduce((sum, { share }) => sum + share, 0)) / rows.length).toFixed(1);

for (const [system, search] of Object.entries(SYSTEMS)) {
  const rows = [];
  for (const corpus of corpora) {
    for (const question of corpus.questions) {
      const began = performance.now();
      const found = await search(placeOf(corpus), question);
      const ms = performance.now() - began;
      const wanted = [...new Set(question.evidence)].map((id) => `${corpus.project} ${id}`);
      const share = wanted.filter((id) => found.includes(id)).length / wanted.length;
      rows.push({ kind: question.kind, share, ms });
    }
  }
  const p95 = rows.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(0.95 * rows.length)];
  console.log(
    `${system}: ${meanOf(rows)}% over ${rows.length} questions, p95 ${p95.toFixed(1)} ms.`,
  );
  for (const kind of new Set(rows.map((row) => row.kind).sort())) {
    const ofKind = rows.filter((row) => row.kind === kind);
    console.log(`  ${kind}: ${meanOf(ofKind)}% over ${ofKind.length}`);
  }
}
await keelson.close();
rmSync(home, { recursive: true });
