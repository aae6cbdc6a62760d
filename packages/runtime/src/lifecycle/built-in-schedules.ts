import { applyRetention, type HistoryDeps, type RetentionPolicy } from "@keelson/answering";
import { HoldOpened } from "@keelson/checkpoint";
import { type Transaction, writeInSteps } from "@keelson/database";
import { type DiagnosticsDeps, readingFor } from "@keelson/diagnostics";
import { type LearningDeps, maintainMacros } from "@keelson/learning";
import {
  expireMemories,
  proposeConsolidations,
  SYSTEM_CALLER,
  writeReports,
} from "@keelson/memory";
import { advanceCandidates, type PromotionDeps } from "@keelson/promotion";
import { countRuns } from "@keelson/runs";
import type { BuiltInSchedule } from "@keelson/workflows";

interface UpkeepDeps
  extends Pick<HistoryDeps, "database" | "journal" | "artifacts" | "memory" | "now"> {
  readonly history: HistoryDeps;
  readonly retention: RetentionPolicy;
  readonly learning: LearningDeps;
  readonly promotion: PromotionDeps;
  readonly diagnostics: DiagnosticsDeps;
  readonly embedding?: { schedule(tx: Transaction): Promise<void> };
}

/** A version that was replaced lately may be about to be cited. */
const COLLECTED_AFTER_MS = 7 * 86_400_000;

interface UpkeepSchedule extends BuiltInSchedule {
  /** Does the work, and returns a line that says what was done. */
  run(deps: UpkeepDeps, signal: AbortSignal): Promise<string>;
}

async function writePeriodReports(
  deps: UpkeepDeps,
  period: "daily" | "weekly",
  signal: AbortSignal,
) {
  const written = await writeReports(
    deps.memory,
    period,
    (...when) => countRuns(deps, HoldOpened.type, ...when),
    signal,
  );
  return `Reports written: ${written}.`;
}

/** Keelson's own schedules. None asks a chat model or calls a tool. */
export const BUILT_IN_SCHEDULES: readonly UpkeepSchedule[] = [
  {
    name: "embeddings",
    description: "Gives vectors to whatever lacks them.",
    cron: "15 * * * *",
    async run({ embedding, database }) {
      if (!embedding) return "Nothing to do, as embeddings are off.";
      await database.transaction(embedding.schedule);
      return "Queued a pass over what lacks vectors.";
    },
  },
  {
    name: "expiry",
    description:
      "Records memories whose time has ended, and ends those that have faded or lost their documents.",
    cron: "0 3 * * *",
    async run(deps, signal) {
      const { lapsed, groundless, faded } = await expireMemories(deps.memory, signal);
      return `Memories whose time had ended: ${lapsed}. Whose documents are gone: ${groundless}. That have faded: ${faded}.`;
    },
  },
  {
    name: "consolidation",
    description: "Proposes one memory in place of several that say the same.",
    cron: "30 3 * * 0",
    run: async (deps, signal) =>
      `Proposals for keelson review: ${await proposeConsolidations(deps.memory, signal)}.`,
  },
  {
    name: "macros",
    description: "Mines macros from verified runs, and demotes those that no longer hold.",
    cron: "0 4 * * *",
    async run(deps, signal) {
      const { validated, demoted } = await maintainMacros(deps.learning, signal);
      return `Macros validated: ${validated}. Demoted: ${demoted}.`;
    },
  },
  {
    name: "promotion",
    description: "Proposes new macros, moves candidates on, and rolls back what has regressed.",
    cron: "*/5 * * * *",
    run: async (deps, signal) =>
      `Moves: ${(await advanceCandidates(deps.promotion, SYSTEM_CALLER.entityId, signal)).length}.`,
  },
  {
    name: "readings",
    description: "Records the day's disk, budget and error rate, with a forecast of each.",
    cron: "0 5 * * *",
    async run({ diagnostics, database, journal }) {
      const reading = await readingFor(diagnostics);
      const [appended] = await database.transaction((tx) =>
        journal.append(tx, [reading], { firstStands: true }),
      );
      return appended?.outcome === "duplicate"
        ? "Today has its reading already."
        : "Recorded today's reading.";
    },
  },
  {
    name: "daily-brief",
    description: "Reports each project's day.",
    cron: "0 6 * * *",
    run: (deps, signal) => writePeriodReports(deps, "daily", signal),
  },
  {
    name: "weekly-synthesis",
    description: "Reports each project's week, by theme.",
    cron: "30 6 * * 1",
    run: (deps, signal) => writePeriodReports(deps, "weekly", signal),
  },
  {
    name: "retention",
    description: "Applies the retention rules, and collects versions that nothing refers to.",
    cron: "45 */6 * * *",
    async run({ history, retention, artifacts, database, now }, signal) {
      const { types } = await applyRetention(history, retention, { signal });
      let collected = 0;
      await writeInSteps(database, async (tx, limit) => {
        const { length } = await artifacts.collect(tx, {
          before: now() - COLLECTED_AFTER_MS,
          limit,
        });
        collected += length;
        return length === limit && !signal.aborted;
      });
      return `Events erased or archived: ${types.reduce((sum, { events }) => sum + events, 0)}. Versions collected: ${collected}.`;
    },
  },
];

export const runBuiltInSchedule = async (deps: UpkeepDeps, name: string, signal: AbortSignal) =>
  (await BUILT_IN_SCHEDULES.find((one) => one.name === name)?.run(deps, signal)) ?? "";
