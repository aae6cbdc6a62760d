import { Path, parse } from "@keelson/core-contracts";
import { z } from "zod";
import type { Database } from "./database.js";
import { openPostgres } from "./postgres/open-postgres.js";
import { openSqlite } from "./sqlite/open-sqlite.js";

/** Opens a SQLite file or a `postgres://` URL. A database that is already open is returned as it is. */
export async function openDatabase(database: string | Database): Promise<Database> {
  if (typeof database === "object" && typeof database?.transaction === "function") return database;
  const place = parse(z.object({ database: Path }), { database }).database;
  return place.includes("://") ? openPostgres(place) : openSqlite(place);
}
