import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fromPostgresPool } from "@keelson/database";
import { repository } from "@keelson/test-support";

// The installed path has PGlite's version in it.
const installed = createRequire(import.meta.url).resolve("@electric-sql/pglite");
const EMPTY_CLUSTER = join(repository, `node_modules/.cache/pglite-${hash("sha1", installed)}.tar`);

/** `initdb` takes several seconds, so what it makes is kept for later runs. */
async function startPglite() {
  const { PGlite } = await import("@electric-sql/pglite");
  const { vector } = await import("@electric-sql/pglite-pgvector");
  const extensions = { vector };
  if (existsSync(EMPTY_CLUSTER))
    return PGlite.create({ extensions, loadDataDir: new Blob([readFileSync(EMPTY_CLUSTER)]) });

  const pglite = await PGlite.create({ extensions });
  const cluster = await pglite.dumpDataDir("none");
  const draft = `${EMPTY_CLUSTER}.${process.pid}`;
  mkdirSync(dirname(draft), { recursive: true });
  writeFileSync(draft, Buffer.from(await cluster.arrayBuffer()));
  renameSync(draft, EMPTY_CLUSTER);
  return pglite;
}

let started;
let currentSchema;
let turn = Promise.resolve();

/** A schema of the one in-process Postgres, whose only connection is lent to one user at a time. */
export async function openPglite(schema) {
  started ??= startPglite();
  const instance = await started;

  async function connect() {
    const before = turn;
    let release;
    turn = new Promise((resolve) => {
      release = resolve;
    });
    await before;
    if (currentSchema !== schema)
      await instance.exec(`create schema if not exists ${schema}; set search_path = ${schema}`);
    currentSchema = schema;
    return { query: (text, values) => instance.query(text, values), release };
  }

  return fromPostgresPool({ connect, end: async () => {} });
}
