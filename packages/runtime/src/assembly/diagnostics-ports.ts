import { statfs } from "node:fs/promises";
import { readDatabaseSize } from "@keelson/database";
import type { DiagnosticsDeps } from "@keelson/diagnostics";
import { listRollbacks } from "@keelson/promotion";
import type { Budgets } from "@keelson/runs";
import type { Stores } from "./stores.js";

/** `place` is the database as it was configured, which for SQLite may be its file. */
export const createDiagnosticsPorts = (
  { database, journal, artifacts, jobs, now }: Stores,
  budgets: Budgets,
  place: unknown,
): Required<DiagnosticsDeps> => ({
  database,
  journal,
  now,
  rollbacks: (since) => listRollbacks({ database, journal, artifacts }, since),
  fullestBudget: budgets.fullest,
  waitingJobs: async () => (await jobs.unfinished()).filter(({ status }) => status === "pending"),
  async disk() {
    const isFile = typeof place === "string" && database.dialect.name === "sqlite";
    const volume = isFile ? await statfs(place).catch(() => undefined) : undefined;
    return {
      bytes: await readDatabaseSize(database),
      free: volume && volume.bavail * volume.bsize,
    };
  },
});
