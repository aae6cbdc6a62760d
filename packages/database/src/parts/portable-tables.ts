import { coreFault, parse } from "@keelson/core-contracts";
import type { z } from "zod";
import { executeInSlices } from "../rows/execute-in-slices.js";
import { scan } from "../rows/scan.js";
import type { StorePart } from "./store-part.js";

type AnyTables = Record<string, Record<string, unknown>>;

export interface PortableTable {
  /** The columns to export. Omit serial columns: loading assigns them again, in the same order. */
  readonly row: z.ZodObject;
  /** Columns that are unique together. */
  readonly orderBy: readonly string[];
}

/** Builds a store part's `dump` and `load` for plain tables. List each table after the tables that it refers to. */
export function definePortableTables(
  tables: Readonly<Record<string, PortableTable>>,
): Pick<StorePart, "dump" | "load"> {
  return {
    async *dump(reader) {
      for (const [table, { row: schema, orderBy }] of Object.entries(tables)) {
        const columns = Object.keys(schema.shape);
        const query = reader.tables<AnyTables>().selectFrom(table).selectAll();
        for await (const found of scan(query, orderBy)) {
          yield { table, row: Object.fromEntries(columns.map((name) => [name, found[name]])) };
        }
      }
    },

    async load(tx, rows) {
      const stray = rows.find(({ table }) => !Object.hasOwn(tables, table));
      if (stray) throw coreFault("invalid_input", `table ${stray.table} is not known.`);

      for (const [table, { row: schema }] of Object.entries(tables)) {
        const own = rows.filter((row) => row.table === table);
        const parsed = own.map(({ row }) => parse(schema, row, `a row of ${table}`));
        await executeInSlices(parsed, (some) =>
          tx.tables<AnyTables>().insertInto(table).values(some),
        );
      }
    },
  };
}
