import { CompiledQuery } from "kysely";
import type { Transaction } from "../database.js";
import { executeInSlices } from "./execute-in-slices.js";

/**
 * Inserts rows that all have the same columns. `ending` is SQL to append, such as a `returning`
 * clause. It writes the SQL directly, because for thousands of rows the query builder would cost
 * more than the insert.
 */
export async function insertRows<Returned>(
  tx: Transaction,
  table: string,
  rows: readonly Record<string, unknown>[],
  ending = "",
): Promise<Returned[]> {
  const columns = Object.keys(rows[0] ?? {});
  const texts = new Map<number, string>();
  function buildSql(slice: readonly unknown[]) {
    const tuples = slice.map(
      (_, row) =>
        `(${columns.map((_, at) => tx.dialect.placeholder(row * columns.length + at + 1))})`,
    );
    return `insert into ${table} (${columns}) values ${tuples} ${ending}`;
  }
  return executeInSlices(rows, (slice) => ({
    async execute() {
      // Every slice but the last has the same text.
      const text = texts.get(slice.length) ?? buildSql(slice);
      texts.set(slice.length, text);
      const values: unknown[] = [];
      for (const row of slice) for (const column of columns) values.push(row[column]);
      return (await tx.tables().executeQuery<Returned>(CompiledQuery.raw(text, values))).rows;
    },
  }));
}
