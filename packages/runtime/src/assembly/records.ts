import {
  createSchemas,
  type HistoryDeps,
  historyPart,
  type Retention,
  reindexHistory,
} from "@keelson/answering/internal";
import { HoldMoved } from "@keelson/checkpoint/internal";
import { checkpointPart } from "@keelson/checkpoint/internal/stored";
import type { Caller } from "@keelson/core-contracts";
import type { StorePart } from "@keelson/database/internal";
import { createEntityGraph } from "@keelson/entity-graph/internal";
import {
  expiringTypes,
  RunStarted,
  reindexSkills,
  runsFormat,
  unfinishedRuns,
} from "@keelson/execution/internal";
import {
  createMemory,
  type Memory,
  MemoryWritten,
  type Redaction,
  SourceWritten,
} from "@keelson/memory/internal";
import type { KeelsonConfig } from "../config/config.js";
import { idempotencyPart } from "../operations/idempotency.js";
import { sessionsPart } from "../sessions/sessions.js";
import { exportFormat } from "../store/load.js";
import { redactEverywhere } from "../store/redact.js";
import { findWorkplace } from "../workplace/find-workplace.js";
import type { Routing } from "./routing.js";
import type { Stores } from "./stores.js";
import type { Work } from "./work.js";

/** What shows someone at work, where no channel has said that they came. */
const ACTS = [RunStarted, MemoryWritten, SourceWritten, HoldMoved].map(({ type }) => type);

/** What is kept in the stores: people, memory and history, and the list of every part that has tables. */
export function assembleRecords(
  stores: Stores,
  config: KeelsonConfig,
  { jobs, queue, schedules, model, budgets }: Routing & Work,
) {
  const { journal, artifacts, index, now } = stores;
  const { embedder, reranker, workplaceOf = findWorkplace } = config;
  const entities = createEntityGraph({ ...stores, acts: ACTS });
  const schemas = createSchemas(artifacts);
  const indexes = [index.part, historyPart({ journal, schemas })];

  // The two stores come first: erasure hands what they erased to the parts that point into them.
  const parts: StorePart[] = [
    journal.part,
    artifacts.part,
    ...indexes,
    entities.part,
    jobs.part,
    checkpointPart,
    budgets.part,
    idempotencyPart,
    sessionsPart,
  ];

  const memory: Memory = createMemory({
    ...stores,
    formats: [runsFormat, exportFormat(parts)],
    model,
    embedder,
    reranker,
    workplaceOf,
    people: entities.knownPeople,
    async alsoReindex(tx) {
      await reindexHistory({ journal, schemas }, tx);
      await reindexSkills(stores, tx);
      await schedules.sync(tx);
    },
  });
  const history: HistoryDeps = { ...stores, memory, schemas };
  const retention: Retention = {
    rules: config.retention ?? [],
    indexes,
    runTypes: expiringTypes,
    unfinished: (reader, streams, since) =>
      unfinishedRuns(journal, reader, streams, { since, now: now() }),
  };
  const redact = (caller: Caller, request: Redaction) =>
    redactEverywhere(
      { ...stores, parts: [...parts, queue.redacting], jobs, memory, entities },
      caller,
      request,
    );

  return { parts, entities, memory, history, retention, redact, workplaceOf };
}

export type Records = ReturnType<typeof assembleRecords>;
