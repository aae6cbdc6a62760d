import { statfs } from "node:fs/promises";
import type { Clock } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { readDatabaseSize } from "@keelson/database";
import type { DiagnosticsDeps } from "@keelson/diagnostics";
import type { Journal } from "@keelson/event-store";
import type { Jobs } from "@keelson/jobs";
import type { Budgets } from "@keelson/runs";

interface Parts extends Pick<Required<DiagnosticsDeps>, "rollbacks"> {
  readonly database: Database;
  readonly journal: Journal;
  readonly jobs: Jobs;
  readonly budgets: Budgets;
  readonly now: Clock;
}

/** `place` is the database as it was configured, which for SQLite may be its file. */
export const diagnosticsPorts = (
  { database, journal, jobs, budgets, now, rollbacks }: Parts,
  place: unknown,
): Required<DiagnosticsDeps> => ({
  database,
  journal,
  now,
  rollbacks,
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
