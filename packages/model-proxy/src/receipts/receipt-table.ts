import type { Migration, Reader, RowChange, StorePart } from "@keelson/database";
import { compileOnce, isAmong, isListed } from "@keelson/database";
import type { Run } from "@keelson/runs";
import type { Findings } from "@keelson/safety";

/**
 * What has been done with one message or result of a run. It holds a keyed digest and offsets, and nobody's words.
 * Both of its facts stay true for as long as the run exists, so a receipt is never changed.
 */
export type Receipt = readonly [name: string, isRecorded: 0 | 1, findings?: Findings];

interface Tables {
  /** `receipts` is a JSON list without its brackets, so that rows can be read as one list. */
  turn_receipts: { run: string; project: string; created_at: number; receipts: string };
}

const RECEIPTS_PER_ROW = 16;

export const createReceiptTable: Migration = {
  name: "create turn receipts",
  statements: ({ types: { key, integer } }) => [
    `create table turn_receipts (
      run ${key} not null,
      project ${key} not null,
      created_at ${integer} not null,
      receipts text not null)`,
    "create index turn_receipts_by_run on turn_receipts (run, created_at)",
  ],
};

export const eraseReceipts: StorePart["erase"] = async (tx, { ids, projects = [] }) => {
  const rows = tx.tables<Tables>().deleteFrom("turn_receipts");
  await rows.where(isListed(tx, "run", ids)).execute();
  await rows.where(isAmong("project", projects)).execute();
  return [];
};

const selectLatest = compileOnce((reader, run: string, rows: number) => {
  const tables = reader.tables<Tables>();
  const latest = tables
    .selectFrom("turn_receipts")
    .select("receipts")
    .where("run", "=", run)
    .orderBy("created_at", "desc")
    // SQLite would prepare the statement anew for each value that is bound as a bare limit.
    .limit(({ cast, val }) => cast<number>(val(rows), "integer"));
  return tables
    .selectFrom(latest.as("latest"))
    .select(({ fn, val }) => fn<string | null>("string_agg", ["receipts", val(",")]).as("list"));
});

/** The receipts in a run's latest rows, in no order. */
export async function listReceipts(reader: Reader, run: string, rows: number): Promise<Receipt[]> {
  const [found] = await selectLatest(reader, run, rows);
  return JSON.parse(`[${found?.list ?? ""}]`);
}

export function draftReceipts(
  { id: run, project }: Run,
  receipts: readonly Receipt[],
  now: number,
): RowChange {
  const rows: Tables["turn_receipts"][] = [];
  for (let at = 0; at < receipts.length; at += RECEIPTS_PER_ROW) {
    const list = JSON.stringify(receipts.slice(at, at + RECEIPTS_PER_ROW));
    rows.push({ run, project, created_at: now, receipts: list.slice(1, -1) });
  }
  return { table: "turn_receipts", insert: rows };
}
