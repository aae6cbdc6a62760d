import { toSpoolFolder } from "@keelson/event-store";
import type { KeelsonConfig } from "../config/config.js";

export type StorePlace = Pick<KeelsonConfig, "database" | "surroundings">;

/** Where a store's writes are kept while it is busy. A program with no SQLite file and no home folder has no spool. */
export const resolveSpoolFolder = ({ database, surroundings }: StorePlace) =>
  toSpoolFolder(database, surroundings?.keelsonHome);
