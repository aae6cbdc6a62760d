import type { Transaction } from "../database.js";
import { insertRows } from "./insert-rows.js";

type Row = Readonly<Record<string, string | number | null>>;

/** A write as plain data, so that it can be kept and made later. It goes by no value that has to be read first. */
export type RowChange = {
  readonly table: string;
  /** A lock to take first. */
  readonly lock?: string;
} & (
  | {
      /** A row whose key is taken is left out. */
      readonly insert: readonly object[];
    }
  | { readonly update: Row; readonly set: object }
  | {
      readonly delete: Row;
      /** A column and its highest value, for deleting what has expired. */
      readonly upTo?: readonly [string, number];
    }
);

/** Makes the change, and returns whether it touched any row. */
export async function applyRowChange(tx: Transaction, change: RowChange): Promise<boolean> {
  const { table, lock } = change;
  if (lock) await tx.lock(lock);
  if ("insert" in change) {
    const rows = change.insert as Row[];
    return (await insertRows(tx, table, rows, "on conflict do nothing returning 1")).length > 0;
  }
  const tables = tx.tables<Record<string, Row>>();
  if ("update" in change) {
    const update = tables.updateTable(table).set(change.set as Row);
    return (
      (await update.where((eb) => eb.and(change.update)).executeTakeFirst()).numUpdatedRows > 0
    );
  }
  let deletion = tables.deleteFrom(table).where((eb) => eb.and(change.delete));
  if (change.upTo) deletion = deletion.where(change.upTo[0], "<=", change.upTo[1]);
  return (await deletion.executeTakeFirst()).numDeletedRows > 0;
}

/** Returns these rows of one table as they will be after its changes. `key` lists the columns that tell rows apart. */
export function previewRowChanges<Stored extends object>(
  stored: readonly Stored[],
  changes: readonly RowChange[],
  key: readonly (keyof Stored & string)[],
): Stored[] {
  const toKey = (row: Row) => JSON.stringify(key.map((column) => row[column]));
  const rows = new Map(
    (stored as readonly Row[]).map((row, at) => [key[0] ? toKey(row) : at, row]),
  );
  const select = (wanted: Row) =>
    [...rows].filter(([, row]) => Object.keys(wanted).every((name) => row[name] === wanted[name]));

  let unkeyed = stored.length;
  for (const change of changes) {
    if ("insert" in change)
      for (const row of change.insert as Row[]) {
        const id = key[0] ? toKey(row) : unkeyed++;
        if (!rows.has(id)) rows.set(id, row);
      }
    else if ("update" in change)
      for (const [id, row] of select(change.update)) rows.set(id, { ...row, ...change.set });
    // Readers leave out what has expired, whether or not it has been deleted.
    else if (!change.upTo) for (const [id] of select(change.delete)) rows.delete(id);
  }
  return [...rows.values()] as Stored[];
}
