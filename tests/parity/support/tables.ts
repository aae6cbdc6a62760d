import { inflateSync } from "node:zlib";
import { sql } from "kysely";

/** Every row of every table, by the table's name. A compressed payload is given as its text. */
export async function readTables(database) {
  const names =
    database.dialect.name === "sqlite"
      ? sql`select name from pragma_table_list where type = 'table' and name not like 'sqlite%'`
      : sql`select tablename as name from pg_tables where schemaname = current_schema()`;
  const tables = {};
  for (const { name } of (await names.execute(database.tables())).rows)
    tables[name] = await database.tables().selectFrom(name).selectAll().execute();
  for (const row of tables.event_payloads ?? [])
    row.compressed &&= inflateSync(row.compressed).toString();
  return tables;
}

export const searchTables = (tables, word) =>
  Object.keys(tables).filter((name) => JSON.stringify(tables[name]).toLowerCase().includes(word));
