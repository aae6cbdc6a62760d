import type { Reader } from "./database.js";

/** In bytes, without SQLite's log or Postgres's. */
export async function sizeOf(reader: Reader): Promise<number> {
  const { rows } = await reader.dialect.sizeInBytes.execute(reader.tables());
  return Number(rows[0]?.bytes);
}
