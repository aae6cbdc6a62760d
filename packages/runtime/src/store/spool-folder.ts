import { join } from "node:path";
import { sha256 } from "@keelson/core-contracts";
import { toSpoolFolder } from "@keelson/event-store";
import type { KeelsonConfig } from "../config/config.js";

export type StorePlace = Pick<KeelsonConfig, "database" | "surroundings">;

/**
 * Where a store's writes are kept while it is busy: beside a SQLite file, and for Postgres in the
 * home folder. A program that gives neither has no spool.
 */
export function resolveSpoolFolder({ database, surroundings }: StorePlace): string | undefined {
  if (typeof database !== "string" || !database.includes("://")) return toSpoolFolder(database);
  // A new password or certificate leaves it the same store.
  const store = database.replace(/(?<=:\/\/[^:/@]*):[^/]*(?=@)|[?&](password|ssl\w*)=[^&]*/g, "");
  const name = `postgres-${sha256(store.replace(/[?&]/g, " ")).slice(0, 16)}-spool`;
  return surroundings?.keelsonHome && join(surroundings.keelsonHome, name);
}
