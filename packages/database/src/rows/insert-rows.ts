import { CompiledQuery } from "kysely";
import type { Transaction } from "../database.js";
import { inSlices } from "./in-slices.js";

/**
 * Inserts rows that all have the same columns, and returns the integer column `returning` of those
 * that went in, in rising order. For thousands of rows, building the query would cost more than running it.
 */
export async function insertRows<Row extends object>(
  tx: Transaction,
  table: string,
  rows: readonly Row[],
  returning?: string,
): Promise<number[]> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Row & string)[];
  const inserted = await inSlices(rows, (slice) => ({
    async execute() {
      const tuples = slice.map(
        (_, row) =>
          `(${columns.map((_, at) => tx.dialect.placeholder(row * columns.length + at + 1))})`,
      );
      const text = `insert into ${table} (${columns}) values ${tuples}${returning ? ` returning ${returning} as value` : ""}`;
      const values: unknown[] = [];
      for (const row of slice) for (const column of columns) values.push(row[column]);
      return (await tx.tables().executeQuery<{ value: number }>(CompiledQuery.raw(text, values)))
        .rows;
    },
  }));
  return inserted.map(({ value }) => value).sort((a, b) => a - b);
}
