// Keeps the stores that this build writes: node tests/parity/released/write.js NAME POSTGRES_URL
// It needs pg_dump, and a server with pgvector on which it may create a schema.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createKeelson } from "@keelson/runtime";
import pg from "pg";
import { shopAt } from "./shop.js";
import { useEverything } from "./use-everything.js";

const SCHEMA = "keelson_released";
const [name, server] = process.argv.slice(2);
const folder = join(import.meta.dirname, name);
// It fails if the folder is there, since what a release wrote is never written again.
mkdirSync(folder);
const keep = (file, content) => writeFileSync(join(folder, `${file}.gz`), gzipSync(content));
const scratch = mkdtempSync(join(tmpdir(), "keelson-released-"));
process.chdir(scratch);

async function fill(engine, database, andThen = async () => {}) {
  const keelson = await createKeelson({ database, ...shopAt("2026-05-01T12:00:00Z").config });
  keep(`${engine}.json`, JSON.stringify(await useEverything(keelson)));
  await andThen(keelson);
  await keelson.close();
}

await fill("sqlite", "keelson.db", (keelson) => keelson.export({ path: "export.jsonl" }));
keep("sqlite.db", readFileSync("keelson.db"));
keep("export.jsonl", readFileSync("export.jsonl"));

const client = new pg.Client(server);
await client.connect();
await client.query(`create schema ${SCHEMA}`);
try {
  const url = new URL(server);
  url.searchParams.set("options", `-c search_path=${SCHEMA}`);
  await fill("postgres", url.href);
  const flags = ["--inserts", "--no-owner", "--no-privileges", `--schema=${SCHEMA}`];
  const dump = execFileSync("pg_dump", [...flags, server], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  // With no schema's name and no settings, it loads into whichever schema a test has.
  const statements = dump
    .replace(/^(--|\\|SET |SELECT pg_catalog\.set_config|CREATE SCHEMA ).*\n/gm, "")
    .replaceAll(`${SCHEMA}.`, "");
  keep("postgres.sql", statements);
} finally {
  await client.query(`drop schema ${SCHEMA} cascade`);
  await client.end();
  rmSync(scratch, { recursive: true });
}
