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
  /** Converts a row each way, for a table that is not stored as it is exported. */
  toExported?(stored: object): Record<string, unknown>;
  toStored?(exported: object): Record<string, unknown>;
}

/** Builds a store part's `dump` and `load` for plain tables. List each table after the tables that it refers to. */
export function definePortableTables(
  tables: Readonly<Record<string, PortableTable>>,
): Pick<StorePart, "dump" | "load"> {
  return {
    async *dump(reader) {
      for (const [table, { row: schema, orderBy, toExported }] of Object.entries(tables)) {
        const columns = Object.keys(schema.shape);
        const query = reader.tables<AnyTables>().selectFrom(table).selectAll();
        for await (const stored of scan(query, orderBy)) {
          const found = toExported?.(stored) ?? stored;
          yield { table, row: Object.fromEntries(columns.map((name) => [name, found[name]])) };
        }
      }
    },

    async load(tx, rows) {
      const stray = rows.find(({ table }) => !Object.hasOwn(tables, table));
      if (stray) throw coreFault("invalid_input", `table ${stray.table} is not known.`);

      for (const [table, { row: schema, toStored }] of Object.entries(tables)) {
        const own = rows.filter((row) => row.table === table);
        const parsed = own.map(({ row }) => parse(schema, row, `a row of ${table}`));
        await executeInSlices(parsed, (some) =>
          tx
            .tables<AnyTables>()
            .insertInto(table)
            .values(toStored ? some.map(toStored) : some),
        );
      }
    },
  };
}
