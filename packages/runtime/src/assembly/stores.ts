import { EventSchema, historyEvents } from "@keelson/answering/internal";
import { createArtifactStore } from "@keelson/artifact-store";
import { checkpointEvents } from "@keelson/checkpoint/internal";
import { createIds, type EventType, FULL_GRANT } from "@keelson/core-contracts/internal";
import type { Database } from "@keelson/database";
import { DayRead } from "@keelson/diagnostics";
import { entityEvents, entityKinds } from "@keelson/entity-graph/internal";
import { createJournal, type Journal } from "@keelson/event-store";
import {
  ComponentKind,
  executionEvents,
  ScheduleKind,
  SkillKind,
  WorkflowKind,
} from "@keelson/execution/internal";
import { learningEvents, MacroKind } from "@keelson/learning/internal";
import { memoryEvents, memoryKinds, ReportKind, reportEvents } from "@keelson/memory/internal";
import { CandidateKind, promotionEvents } from "@keelson/promotion/internal";
import { createTextIndex } from "@keelson/retrieval";
import type { KeelsonConfig } from "../config/config.js";

const EVENTS: readonly EventType[] = [
  ...entityEvents,
  ...memoryEvents,
  ...reportEvents,
  ...checkpointEvents,
  ...executionEvents,
  ...historyEvents,
  ...learningEvents,
  ...promotionEvents,
  DayRead,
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

/** The journal, the artifacts and the index, which know every package's events and kinds. */
export function assembleStores(database: Database, config: KeelsonConfig) {
  const { now = Date.now, ids = createIds(now) } = config;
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
  return { database, journal, artifacts, index: createTextIndex(), now, ids };
}

export type Stores = ReturnType<typeof assembleStores>;
