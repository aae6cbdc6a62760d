import {
  createSchemas,
  EventSchema,
  type HistoryDeps,
  historyEvents,
  historyPart,
  type Retention,
  reindexHistory,
} from "@keelson/answering";
import { createArtifactStore } from "@keelson/artifact-store";
import { openRegistry } from "@keelson/capabilities";
import { checkpointEvents, createCheckpoint, HoldMoved } from "@keelson/checkpoint";
import { checkpointPart } from "@keelson/checkpoint/stored";
import { type Caller, createIds, type EventType, FULL_GRANT, OWNER } from "@keelson/core-contracts";
import {
  type Database,
  migrate,
  type StorePart,
  scrubAcross,
  type Transaction,
} from "@keelson/database";
import { DayRead, type DiagnosticsDeps } from "@keelson/diagnostics";
import { createEntityGraph, entityEvents, entityKinds } from "@keelson/entity-graph";
import { createJournal, type Journal } from "@keelson/event-store";
import {
  type Agent,
  ComponentKind,
  createAgent,
  createBudgets,
  createModelProxy,
  createRunQueue,
  createSchedules,
  executionEvents,
  expiringTypes,
  RunStarted,
  reindexSkills,
  runsFormat,
  ScheduleKind,
  type Schedules,
  SkillKind,
  unfinishedRuns,
  WorkflowKind,
} from "@keelson/execution";
import { createProviders, routedEngine } from "@keelson/inference";
import { createJobs, type Jobs } from "@keelson/jobs";
import { type LearningDeps, learningEvents, MacroKind } from "@keelson/learning";
import {
  createMemory,
  fillVectors,
  type Memory,
  MemoryWritten,
  memoryEvents,
  memoryKinds,
  type Redaction,
  ReportKind,
  reportEvents,
  SourceWritten,
} from "@keelson/memory";
import {
  CanarySettings,
  CandidateKind,
  createTraffic,
  type PromotionDeps,
  promotionEvents,
  rollbacksSince,
} from "@keelson/promotion";
import { createTextIndex } from "@keelson/retrieval";
import type { KeelsonConfig } from "./config/config.js";
import { createGate } from "./gate/gate.js";
import { memoryTool } from "./gate/memory-tool.js";
import { webhookJob } from "./gate/webhook.js";
import { askPorts } from "./history/ask-ports.js";
import { builtInSchedules } from "./lifecycle/built-in-schedules.js";
import { embeddingWork } from "./lifecycle/embedding-work.js";
import { workflowTools } from "./lifecycle/workflow-tools.js";
import { idempotencyPart } from "./operations/idempotency.js";
import { assemblePromotion, macroStages } from "./promoting/assemble-promotion.js";
import { promotedFor } from "./promoting/promoted.js";
import { diagnosticsPorts } from "./readiness/diagnostics-ports.js";
import { sessionsPart } from "./sessions/sessions.js";
import { exportFormat } from "./store/load.js";
import { redactEverywhere, scrubJob } from "./store/redact.js";
import { findWorkplace } from "./workplace/find-workplace.js";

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

/** What shows someone at work, where no channel has said that they came. */
const ACTS = [RunStarted, MemoryWritten, SourceWritten, HoldMoved].map(({ type }) => type);

/** Builds one of each service, and supplies the ports by which a package reaches beside or above itself. */
export async function assemble(database: Database, config: KeelsonConfig) {
  const {
    now = Date.now,
    ids = createIds(now),
    embedder,
    reranker,
    workplaceOf = findWorkplace,
  } = config;

  const engines = [config.model ?? []].flat();
  const model = engines.length > 0 ? routedEngine(engines, now) : undefined;
  const providers = createProviders(config.providers ?? [], now);
  const budgets = createBudgets({ database, now }, config.budgets);

  const artifacts = createArtifactStore({
    kinds: [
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
    ],
    now,
    async missingEvents(tx, project, cited) {
      const found = await journal.find(tx, { ...FULL_GRANT, projects: [project] }, cited);
      return cited.filter((id) => !found.has(id));
    },
  });
  const events = [...EVENTS, ...(config.events ?? [])];
  const journal: Journal = createJournal({ events, holds: artifacts, now, ids });
  const index = createTextIndex();
  const embedding =
    embedder &&
    embeddingWork(
      (signal) => fillVectors(memory.reading(OWNER), { signal }),
      () => jobs,
    );
  const { webhook: receiver, ...settings } = config.gateway ?? {};
  const webhook = receiver && webhookJob(receiver, now, config.onError);
  const queue = createRunQueue(
    () => agent.deps,
    () => jobs,
  );
  const schedules: Schedules = createSchedules(
    () => agent.deps,
    () => jobs,
    builtInSchedules(() => ({
      ...stores,
      memory,
      history,
      retention,
      embedding,
      learning,
      promotion,
      diagnostics,
    })),
  );
  const jobs: Jobs = createJobs({
    database,
    types: [
      scrubJob(() => scrubAcross(database, parts)),
      ...(embedding ? [embedding.job] : []),
      ...(webhook ? [webhook] : []),
      queue.job,
      schedules.job,
      ...(config.jobs ?? []),
    ],
    now,
    ids,
  });
  const stores = { database, journal, artifacts, index, now, ids };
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
  await migrate(database, parts, { complete: true });

  const formats = [runsFormat, exportFormat(parts)];
  const memory: Memory = createMemory({
    ...stores,
    formats,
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
    ...{ rules: config.retention ?? [], indexes, runTypes: expiringTypes },
    unfinished: (reader, streams, since) =>
      unfinishedRuns(journal, reader, streams, { since, now: now() }),
  };
  const redact = (caller: Caller, request: Redaction) =>
    redactEverywhere({ ...stores, parts, jobs, memory, entities }, caller, request);

  const own = ({ savesMemories }: Pick<KeelsonConfig, "savesMemories">) =>
    savesMemories ? [memoryTool({ memory, redact })] : [];
  const registry = await openRegistry({
    ...config,
    tools: [...(config.tools ?? []), ...own(config)],
  });
  const { gate, checkpoint, surroundings, hasPolicy } = createGate({
    ...stores,
    config,
    registry,
    memory: async () => memory,
    refresh: entities.refresh,
    onAnswered: queue.wake,
  });
  const tools = workflowTools({ stores, config, registry, checkpoint, own });
  const onHeld =
    webhook &&
    (async (tx: Transaction, hold: { id: string; run: string }) =>
      void (await jobs.enqueue(tx, webhook, { ...hold }, { subject: hold.run })));
  const canary = CanarySettings.parse(config.canary ?? {});
  const traffic = createTraffic({ ...stores, settings: canary });
  const promoted = promotedFor(stores, traffic, () => learning, { model, providers, now });
  const agent: Agent = createAgent({
    ...stores,
    memory,
    registry,
    checkpoint,
    surroundings,
    model,
    budgets,
    promoted,
    atFaultPoint: config.atFaultPoint,
    workflows: {
      queue,
      tools: tools.get,
      refresh: entities.refresh,
      isSchedulePaused: schedules.isPaused,
      onHeld,
    },
    async askerOf({ kind, entityId, binding }) {
      const people = kind === "person" ? await entities.knownPeople(database) : [];
      const [name] = people.find(({ identities }) => identities.includes(entityId))?.names ?? [];
      return name === undefined ? undefined : { name, channel: binding?.channel };
    },
  });

  const models = createModelProxy({
    ...{ ...stores, surroundings, memory, settings, providers, budgets, promoted },
    // The tools are the client's own.
    checkpoint: createCheckpoint({ ...checkpoint.deps, registry: undefined }),
    onHeld,
  });

  const asking = askPorts({ ...stores, gate, registry, budgets, model }, config.ask);
  const learning: LearningDeps = {
    ...{ ...stores, memory, surroundings },
    learns: config.learns ?? true,
    accessOf: entities.accessChanges,
    policy: checkpoint.deps.policy,
    tools: async (which) =>
      (which === "all" ? (await tools.get()).registry : await tools.started()).tools,
    stages: (project) => macroStages(stores, project),
    modelFor: (caller) => asking.modelFor?.(caller),
  };

  const diagnostics: DiagnosticsDeps = diagnosticsPorts(
    { ...stores, jobs, budgets, rollbacks: (since) => rollbacksSince(promotion, since) },
    config.database,
  );
  const promotion: PromotionDeps = assemblePromotion(stores, {
    learning,
    diagnostics,
    traffic,
    settings: canary,
    model,
    providers,
    now,
  });

  /** The latest error of each follower that is failing, by name. */
  const followerErrors = new Map<string, string>();
  return {
    ...stores,
    config,
    parts,
    jobs,
    entities,
    memory,
    embedding,
    ...{ history, retention, schedules, workflowTools: tools },
    ...{ asking, learning, promotion, diagnostics },
    redact,
    workplaceOf,
    ...{ gate, checkpoint, surroundings, hasPolicy },
    registry,
    agent,
    ...{ model, engines, models, providers },
    prices: config.prices ?? {},
    followerErrors,
  };
}

export type Services = Awaited<ReturnType<typeof assemble>>;
