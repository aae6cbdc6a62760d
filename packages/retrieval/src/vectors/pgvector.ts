import { getErrorMessage } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { sql } from "kysely";
import { retrievalFault } from "../faults.js";
import { selectAdmittedVectors } from "./admitted-vectors.js";
import type { VectorStore } from "./vector-store.js";

/*
 * Postgres: vectors are plain arrays, so that the tables need no extension. Each signature gets an
 * HNSW index over its own rows, cast to pgvector's type.
 */

/** HNSW takes this many dimensions in full, and twice as many at half precision. */
const MAX_DIMENSIONS = 2000;

export const pgvector: VectorStore = {
  columns: "vector real[] not null",
  index: "create index search_vectors_by_project on search_vectors (project, signature)",
  // This is Postgres's array syntax. A `real[]` column refuses what pgvector's `toSql` writes.
  toColumns: (vector) => ({ vector: `{${vector.join()}}` }),

  async prepare(tx, signature, dimensions) {
    const name = `search_vectors_${signature}`;
    const isIndexed = sql`select 1 from pg_indexes where schemaname = current_schema() and indexname = ${name}`;
    if ((await isIndexed.execute(tx.tables())).rows.length > 0) return;
    await tx.lock("pgvector");
    if (!(await findExtensionSchema(tx))) {
      await sql`create extension if not exists vector schema public`
        .execute(tx.tables())
        .catch((cause) => Promise.reject(createMissingFault(cause)));
    }
    if (dimensions > MAX_DIMENSIONS * 2) return;
    const { cast, operators } = await resolveVectorType(tx, dimensions);
    await sql`create index if not exists ${sql.id(name)} on search_vectors
      using hnsw ((vector::${cast}) ${operators}) where signature = ${sql.lit(signature)}`.execute(
      tx.tables(),
    );
  },

  createSearch: () => (view, signature, vector, limit) =>
    // These settings last only for a transaction. Without them, a filter would leave few of HNSW's
    // first results.
    view.reader
      .tables()
      .transaction()
      .execute(async (own) => {
        const reader: Reader = { ...view.reader, tables: () => own as never };
        const { cast, distance } = await resolveVectorType(reader, vector.length);
        await sql`select set_config('hnsw.iterative_scan', 'relaxed_order', true),
        set_config('hnsw.ef_search', ${`${Math.min(limit * 2, 1000)}`}, true)`.execute(own);

        const { toSql } = await import("pgvector");
        const apart = sql<number>`(vector::${cast}) ${distance} (${toSql([...vector])}::text::${cast})`;
        return selectAdmittedVectors({ ...view, reader })
          .select(sql<number>`1 - (${apart})`.as("similarity"))
          .where("v.project", "=", view.filter.project)
          .where("signature", "=", sql.lit(signature))
          .orderBy(apart)
          .limit(limit)
          .execute();
      }),
};

async function findExtensionSchema(reader: Reader): Promise<string | undefined> {
  const found = sql<{ name: string }>`select nspname as name from pg_extension
    join pg_namespace n on n.oid = extnamespace where extname = 'vector'`;
  return (await found.execute(reader.tables())).rows[0]?.name;
}

/** The extension's schema need not be on the search path. */
async function resolveVectorType(reader: Reader, dimensions: number) {
  const schema = await findExtensionSchema(reader);
  if (!schema) throw createMissingFault("it is not installed in this database");
  const type = dimensions > MAX_DIMENSIONS ? "halfvec" : "vector";
  return {
    cast: sql`${sql.id(schema, type)}(${sql.lit(dimensions)})`,
    operators: sql.id(schema, `${type}_cosine_ops`),
    distance: sql`operator(${sql.id(schema)}.<=>)`,
  };
}

const createMissingFault = (cause: unknown) =>
  retrievalFault(
    "pgvector_missing",
    `Vectors on Postgres need pgvector 0.8 (${getErrorMessage(cause)}). As a superuser, run: create extension vector`,
  );
