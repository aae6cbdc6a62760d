import { EventSchema, historyEvents } from "@keelson/answering";
import type { ArtifactStore } from "@keelson/artifact-store";
import { createArtifactStore } from "@keelson/artifact-store";
import { checkpointEvents } from "@keelson/checkpoint";
import type { Clock, EventType, IdGenerator } from "@keelson/core-contracts";
import { createIds, FULL_GRANT } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { DayRead } from "@keelson/diagnostics";
import { entityEvents, entityKinds } from "@keelson/entity-graph";
import type { Journal, Spool, SpoolDeps } from "@keelson/event-store";
import { createJournal, createSpool } from "@keelson/event-store";
import { ComponentKind, executionEvents, SkillKind } from "@keelson/execution";
import type { Jobs } from "@keelson/jobs";
import { createJobs } from "@keelson/jobs";
import { learningEvents, MacroKind } from "@keelson/learning";
import { memoryEvents, memoryKinds, ReportKind, reportEvents } from "@keelson/memory";
import { CandidateKind, promotionEvents } from "@keelson/promotion";
import type { TextIndex } from "@keelson/retrieval";
import { createTextIndex } from "@keelson/retrieval";
import { ScheduleKind, WorkflowKind } from "@keelson/workflows";
import type { KeelsonConfig } from "../config/config.js";
import { resolveSpoolFolder } from "../store/spool-folder.js";

const EVENTS: readonly EventType[] = [
  ...new Set([
    ...entityEvents,
    ...memoryEvents,
    ...reportEvents,
    ...checkpointEvents,
    ...executionEvents,
    ...historyEvents,
    ...learningEvents,
    ...promotionEvents,
    DayRead,
  ]),
];

const KINDS = [
  ...entityKinds,
  EventSchema,
  ...memoryKinds,
  ReportKind,
  WorkflowKind,
  SkillKind,
  ComponentKind,
  ScheduleKind,
  MacroKind,
  CandidateKind,
];

/** The stores, clock and ids that nearly every package is given. */
export interface Stores {
  readonly database: Database;
  readonly journal: Journal;
  /** For the writes that nobody should wait for. */
  readonly spool: Spool;
  readonly artifacts: ArtifactStore;
  readonly index: TextIndex;
  readonly jobs: Jobs;
  readonly now: Clock;
  readonly ids: IdGenerator;
}

/** Creates the shared stores, which know every package's events and artifact kinds. */
export function createStores(
  database: Database,
  config: KeelsonConfig,
  performTask?: SpoolDeps["performTask"],
): Stores {
  const { now = Date.now, ids = createIds(now) } = config;
  // The journal and the artifacts cite each other, and each checks its references in the other.
  const artifacts = createArtifactStore({
    kinds: KINDS,
    now,
    async missingEvents(tx, project, cited) {
      const found = await journal.find(tx, { ...FULL_GRANT, projects: [project] }, cited);
      return cited.filter((id) => !found.has(id));
    },
  });
  const events = [...EVENTS, ...(config.events ?? [])];
  const journal: Journal = createJournal({ events, holds: artifacts, now, ids });
  const jobs = createJobs({ database, types: config.jobs ?? [], now, ids });
  const spool = createSpool({
    database,
    journal,
    folder: resolveSpoolFolder(config),
    performTask,
    now,
    ids,
  });
  return { database, journal, spool, artifacts, index: createTextIndex(), jobs, now, ids };
}
