import {
  createHistoryPart,
  createSchemaRegistry,
  historyOperations,
  reindexHistory,
} from "@keelson/answering";
import { defineTool, type Registry } from "@keelson/capabilities";
import { HoldMoved, policyOperations } from "@keelson/checkpoint";
import { checkpointPart } from "@keelson/checkpoint/stored";
import { type Caller, LOCAL_AGENT, OWNER } from "@keelson/core-contracts";
import { applyRowChange, type Database, migrate, type StorePart } from "@keelson/database";
import { findings } from "@keelson/diagnostics";
import {
  channelOperations,
  createEntityGraph,
  type EntityGraph,
  entityOperations,
  keyOperations,
} from "@keelson/entity-graph";
import type { SpoolDeps } from "@keelson/event-store";
import {
  type AgentDeps,
  componentOperations,
  createComponentSubject,
  createSkillSubject,
  createTrialRevisions,
  executionOperations,
  reindexSkills,
  skillOperations,
} from "@keelson/execution";
import { createProviders, type Providers, routedEngine } from "@keelson/inference";
import {
  createMacroSubject,
  createMacroTurnFinder,
  type LearningDeps,
  learningOperations,
  listImprovements,
  macroOperations,
} from "@keelson/learning";
import {
  createMemory,
  deriveCommitTool,
  fillVectors,
  idempotencyKeys,
  importPart,
  type Memory,
  MemoryWritten,
  memoryOperations,
  reportOperations,
  runsFormat,
  SourceWritten,
  syncPart,
} from "@keelson/memory";
import { createModelProxy, type ModelProxy, modelProxyPart } from "@keelson/model-proxy";
import {
  createPromotion,
  createRouteOrderFinder,
  createRoutesSubject,
  promotionOperations,
} from "@keelson/promotion";
import { createBudgets, RunStarted, runOperations } from "@keelson/runs";
import {
  createRunControl,
  createSchedules,
  createWakingPart,
  defineScheduleJob,
  defineWorkflowJob,
  scheduleOperations,
  type WorkflowDeps,
  workflowOperations,
} from "@keelson/workflows";
import { createAskPorts } from "./assembly/ask-ports.js";
import { createChargedModel } from "./assembly/charged-model.js";
import { createDiagnosticsPorts } from "./assembly/diagnostics-ports.js";
import { createRetention } from "./assembly/retention.js";
import { createRouters } from "./assembly/routers.js";
import { startTools } from "./assembly/start-tools.js";
import { createStores, type Stores } from "./assembly/stores.js";
import type { KeelsonConfig } from "./config/config.js";
import { createGate, type Gate } from "./gate/gate.js";
import { holdOperations } from "./gate/hold-operations.js";
import { gateOperations } from "./gate/operations.js";
import { createWebhook } from "./gate/webhook.js";
import type { BackgroundDeps } from "./lifecycle/background.js";
import { BUILT_IN_SCHEDULES, runBuiltInSchedule } from "./lifecycle/built-in-schedules.js";
import { catchUpLearner } from "./lifecycle/catch-up-learner.js";
import { createEmbeddingWork } from "./lifecycle/embedding-work.js";
import { createExtractionWork } from "./lifecycle/extraction-work.js";
import { bindOperations, type Handler } from "./operations/handler.js";
import { storeTurn } from "./operations/store-turn.js";
import { projectOperations } from "./projects/operations.js";
import { createProjects, type Projects } from "./projects/projects.js";
import { projectsPart } from "./projects/tables.js";
import { readinessOperations } from "./readiness/operations.js";
import { providerOperations } from "./readiness/provider-operations.js";
import { sessionsPart } from "./sessions/sessions.js";
import { createExportFormat } from "./store/load.js";
import { storeOperations } from "./store/operations.js";
import { createRedactor } from "./store/redact.js";
import { laptopsPart } from "./sync/laptops.js";
import { syncOperations } from "./sync/operations.js";
import { createWorkplaceFiles } from "./workplace/workplace-files.js";

/** What the hosts, background work and closing need. Operations get their services in `handlers`. */
export interface Services {
  readonly stores: Stores;
  readonly entities: EntityGraph;
  readonly memory: Memory;
  readonly gate: Gate;
  readonly registry: Registry;
  readonly providers: Providers;
  readonly modelProxy: ModelProxy;
  readonly handlers: readonly Handler[];
  readonly background: BackgroundDeps;
  readonly projects: Projects;
  closeTools(): Promise<unknown>;
}

/** The events that count as an entity's activity when no channel has recorded a visit. */
const ACTIVITY_TYPES = [RunStarted, MemoryWritten, SourceWritten, HoldMoved].map(
  ({ type }) => type,
);

/** Builds one of each service, each from those above it, and migrates the store. */
export async function createServices(
  database: Database,
  config: KeelsonConfig,
  performTask?: SpoolDeps["performTask"],
): Promise<Services> {
  const stores = createStores(database, config, performTask);
  const { journal, spool, artifacts, index, jobs, now } = stores;

  // Models, and what they may spend.
  const engines = [config.model ?? []].flat();
  const model = engines.length > 0 ? routedEngine(engines, now) : undefined;
  const providers = createProviders(config.providers ?? [], now);
  const budgets = createBudgets(stores, config.budgets);
  const getModel = (caller: Caller, project: string) =>
    model && createChargedModel({ ...stores, budgets }, model, caller, project);

  // What is stored. Erasure goes through the parts in order, so the journal and the artifacts come
  // before the parts that point into them.
  const entities = createEntityGraph({ ...stores, acts: ACTIVITY_TYPES });
  const schemas = createSchemaRegistry(artifacts);
  const schedules = createSchedules(stores, BUILT_IN_SCHEDULES);
  const indexes = [index.part, createHistoryPart({ journal, schemas })];
  const parts: StorePart[] = [
    journal.part,
    artifacts.part,
    ...indexes,
    entities.part,
    jobs.part,
    checkpointPart,
    budgets.part,
    modelProxyPart,
    idempotencyKeys.part,
    importPart,
    sessionsPart,
    projectsPart,
    syncPart,
    laptopsPart,
  ];
  await migrate(database, parts, { complete: true });

  // Memory, and what erases, searches and embeds it.
  const projects = createProjects({ ...stores, config });
  const memory = createMemory({
    ...stores,
    model: model && {
      complete: (request, { caller, project }) =>
        createChargedModel({ ...stores, budgets }, model, caller, project).complete(request),
    },
    learns: config.learns,
    formats: [runsFormat, createExportFormat(parts)],
    embedder: config.embedder,
    reranker: config.reranker,
    workplaceOf: config.workplaceOf,
    files: createWorkplaceFiles(),
    projects,
    people: entities.listKnownPeople,
    async onReindex(tx) {
      await reindexHistory({ journal, schemas }, tx);
      await reindexSkills(stores, tx);
      await schedules.sync(tx);
    },
  });
  const {
    redact,
    forSync: redactor,
    jobTypes: redactionJobs,
  } = createRedactor({
    ...stores,
    keelsonHome: config.surroundings?.keelsonHome,
    memory,
    entities,
    parts: [...parts, createWakingPart(stores)],
  });
  const history = { ...stores, memory, schemas };
  const retention = createRetention(stores, config, indexes);
  const embedding =
    config.embedder &&
    createEmbeddingWork((signal) => fillVectors(memory.readAs(OWNER), { signal }), jobs);

  // Tools, and the checkpoint before them.
  const tools = await startTools(stores, config, defineTool(deriveCommitTool({ memory, redact })));
  const { registry } = tools;
  const { refresh, readAccess } = entities;
  const { checkpoint, ownCheckpoint, gate, surroundings, hasPolicy } = createGate({
    ...stores,
    config,
    registry,
    refresh,
    readAccess,
    listUsedProjects: projects.listUsedProjects,
    loadMemory: async () => memory,
    onAnswered: jobs.wake,
  });
  const asking = createAskPorts({ ...stores, gate, registry, getModel }, config.ask);

  // Learning, and what runs get of it once it is promoted.
  const learning: LearningDeps = {
    ...stores,
    memory,
    surroundings,
    learns: config.learns ?? true,
    readAccess: entities.readAccessChanges,
    policy: checkpoint.policy,
    tools: async (which) =>
      (await (which === "all" ? tools.openForWorkflows() : tools.findStarted())).tools,
    getModel,
  };
  const extraction =
    model && learning.learns && config.budgets?.extraction !== 0
      ? createExtractionWork({ ...stores, budgets, model, learning, onError: config.onError })
      : undefined;
  const diagnostics = createDiagnosticsPorts(stores, budgets, config.database);
  const routers = createRouters(model, providers);
  const promotion = createPromotion({
    ...stores,
    canary: config.canary,
    promotesReadOnlyMacros: () => checkpoint.policy().definition.promoteReadOnlyMacros,
    subjects: {
      macro: createMacroSubject(learning),
      skill: createSkillSubject({
        ...stores,
        memory,
        listLessons: async (project) =>
          (await listImprovements(learning, LOCAL_AGENT, { project, limit: 200 })).improvements,
      }),
      component: createComponentSubject(stores),
      routes: createRoutesSubject({
        ...stores,
        routers,
        listFindings: () => findings(diagnostics),
      }),
    },
  });
  const { findTrialSkill, findTrialTool } = createTrialRevisions(stores, promotion.traffic);
  const promoted = {
    findMacroTurn: createMacroTurnFinder(learning, promotion.traffic),
    findRouteOrder: createRouteOrderFinder(routers, promotion.traffic),
  };

  // The three things that drive a run: workflows, Keelson's own loop, and clients through the model proxy.
  const { webhook: receiver, ...settings } = config.gateway ?? {};
  const webhook = receiver && createWebhook(stores, receiver, config.onError);
  const workflows: WorkflowDeps = {
    ...stores,
    checkpoint: ownCheckpoint,
    budgets,
    model,
    memory,
    surroundings,
    refresh,
    findTrialTool,
    onHeld:
      webhook && (async (tx, hold) => void (await applyRowChange(tx, webhook.draftPost(hold)))),
    openTools: tools.openForWorkflows,
    atFaultPoint: config.atFaultPoint,
  };
  const findAsker = (caller: Caller) => findNamedPerson(entities, database, caller);
  const agent: AgentDeps = {
    ...workflows,
    index,
    memory,
    registry,
    promoted,
    findTrialSkill,
    findAsker,
  };
  const modelProxy = createModelProxy({
    ...stores,
    journal: spool.journal,
    checkpoint,
    providers,
    budgets,
    surroundings,
    memory,
    storeMessages:
      performTask &&
      ((caller, said) => storeTurn({ ...stores, perform: performTask }, caller, said)),
    settings,
    promoted,
    onHeld: webhook?.draftPost,
  });

  // Background work.
  const upkeep = {
    ...stores,
    memory,
    history,
    retention,
    learning,
    promotion,
    diagnostics,
    embedding,
  };
  const jobTypes = [
    defineWorkflowJob(workflows),
    defineScheduleJob(workflows, schedules, (name, signal) =>
      runBuiltInSchedule(upkeep, name, signal),
    ),
    ...redactionJobs,
    embedding?.job,
    extraction?.job,
    webhook?.job,
  ];
  for (const type of jobTypes) if (type) jobs.register(type);

  const followerErrors = new Map<string, string>();
  const background = {
    config,
    stores,
    entities,
    embedding,
    extraction,
    schedules,
    learning,
    followerErrors,
  };

  // Each package's operations, with the services that they declare.
  const reportedByStatus = {
    config,
    memory,
    model,
    providers,
    registry,
    checkpoint,
    hasPolicy,
    schedules,
    learning,
    extraction,
    diagnostics,
    followerErrors,
  };
  const { holds, allowances, policy } = checkpoint;
  const handlers = [
    bindOperations(memoryOperations, {
      memory,
      redact,
      catchUp: () => catchUpLearner(learning, config.onError),
    }),
    bindOperations(reportOperations, { memory, redact }),
    bindOperations(historyOperations, { history, retention, asking }),
    bindOperations(runOperations, {
      runs: createRunControl(workflows),
      prices: config.prices ?? {},
    }),
    bindOperations(executionOperations, { agent }),
    bindOperations(workflowOperations, { workflows }),
    bindOperations(scheduleOperations, { workflows, schedules, jobs }),
    bindOperations(skillOperations, stores),
    bindOperations(componentOperations, { ...stores, registry }),
    bindOperations(learningOperations, { learning, extraction }),
    bindOperations(macroOperations, { learning, workflows }),
    bindOperations(promotionOperations, { promotion }),
    bindOperations(gateOperations, { stores, holds, memory, promotion, registry, surroundings }),
    bindOperations(holdOperations, { holds, allowances }),
    bindOperations(policyOperations, { policy, allowances, hasPolicy, surroundings }),
    bindOperations({ ...entityOperations, ...channelOperations, ...keyOperations }, { entities }),
    bindOperations(providerOperations, { engines, providers }),
    bindOperations(readinessOperations, { ...stores, ...reportedByStatus }),
    bindOperations(projectOperations, { projects }),
    bindOperations(storeOperations, { database, parts, memory }),
    bindOperations(syncOperations, {
      syncing: { ...stores, memory, projects, redactor, learning },
    }),
  ].flat();

  return {
    stores,
    entities,
    memory,
    gate,
    registry,
    providers,
    modelProxy,
    handlers,
    background,
    projects,
    closeTools: tools.close,
  };
}

async function findNamedPerson(
  entities: EntityGraph,
  database: Database,
  { kind, entityId, binding }: Caller,
) {
  const people = kind === "person" ? await entities.listKnownPeople(database) : [];
  const [name] = people.find(({ identities }) => identities.includes(entityId))?.names ?? [];
  return name === undefined ? undefined : { name, channel: binding?.channel };
}
