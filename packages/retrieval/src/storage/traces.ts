import type { Reader, Transaction } from "@keelson/database";
import { sql } from "kysely";
import type { SearchStage } from "../search/trace.js";
import type { IndexTables } from "./tables.js";

/** A search's trace as it is stored, with ids and scores but no text. */
export interface StoredTrace {
  readonly id: string;
  readonly project: string;
  /** Who asked. Nobody else is shown it. */
  readonly asker: string;
  readonly time: number;

  readonly stages: readonly SearchStage[];
}

const MAX_KEPT = 1000;

export async function storeTraces(tx: Transaction, traces: readonly StoredTrace[]): Promise<void> {
  if (traces.length === 0) return;
  const tables = tx.tables<IndexTables>();
  const rows = traces
    .slice(-200)
    .map(({ id, project, asker, ...rest }) => ({ id, project, asker, body: JSON.stringify(rest) }));
  await tables.insertInto("search_traces").values(rows).execute();
  await tables
    .deleteFrom("search_traces")
    .where("seq", "<=", sql<number>`(select max(seq) from search_traces) - ${MAX_KEPT}`)
    .execute();
}

/**
 * Finds the trace with this id or, with no id, the latest. If `asker` is undefined, anyone's trace
 * matches.
 */
export async function findTrace(
  reader: Reader,
  asker: string | undefined,
  id?: string,
): Promise<StoredTrace | undefined> {
  const row = await reader
    .tables<IndexTables>()
    .selectFrom("search_traces")
    .select(["id", "project", "asker", "body"])
    .where((eb) => eb.and({ id, asker }))
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return row && { id: row.id, project: row.project, asker: row.asker, ...JSON.parse(row.body) };
}

export async function dropTraces(tx: Transaction): Promise<void> {
  await tx.tables<IndexTables>().deleteFrom("search_traces").execute();
}
