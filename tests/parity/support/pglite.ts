import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { fromPostgresPool } from "@keelson/database";

let instance;
let turn = Promise.resolve();

/** A schema of the one in-process Postgres, whose only connection is lent to one user at a time. */
export async function openPglite(schema) {
  instance ??= new PGlite({ extensions: { vector } });

  async function connect() {
    const before = turn;
    let release;
    turn = new Promise((resolve) => {
      release = resolve;
    });
    await before;
    await instance.exec(`create schema if not exists ${schema}; set search_path = ${schema}`);
    return { query: (text, values) => instance.query(text, values), release };
  }

  return fromPostgresPool({ connect, end: async () => {} });
}
