import type { Reader } from "./database.js";

/** Returns the database's size in bytes, not counting its write-ahead log. */
export async function readDatabaseSize(reader: Reader): Promise<number> {
  const { rows } = await reader.dialect.sizeInBytes.execute(reader.tables());
  return Number(rows[0]?.bytes);
}
