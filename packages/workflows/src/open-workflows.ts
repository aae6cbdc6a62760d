import { resolve } from "node:path";
import {
  type ArtifactKind,
  createArtifactStore,
  InstallationChanged,
} from "@keelson/artifact-store";
import { openRegistry, type RegistryOptions } from "@keelson/capabilities";
import {
  type Approve,
  checkpointEvents,
  createSurroundings,
  holdOperations,
} from "@keelson/checkpoint";
import { checkpointPart, createStoredCheckpoint } from "@keelson/checkpoint/stored";
import { createIds, createOwnerMethods, type OwnerMethods } from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase, type StorePart } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import { createJobs, type Jobs } from "@keelson/jobs";
import { createBudgets, runEvents } from "@keelson/runs";
import { definePolicy, type Policy, type PolicyDefinition } from "@keelson/safety";
import type { WorkflowDeps } from "./deps.js";
import { workflowEvents } from "./events.js";
import { WorkflowKind } from "./installed.js";
import { workflowOperations } from "./operations.js";
import { defineWorkflowJob } from "./running/workflow-job.js";

/** The tools that runs may call, and the policy that judges each call. */
export interface WorkflowsOptions extends RegistryOptions {
  readonly policy: Policy | PolicyDefinition;
  /** For prompts and repairs. */
  readonly model?: ChatEngine;
  /** Asks a person at once about a call that would otherwise be held. */
  readonly approve?: Approve;
}

const { held, approve, decline, settle } = holdOperations;
const operations = { ...workflowOperations, held, approve, decline, settle };

/** Workflows without the runtime. The methods are the runtime's own, and act as the store's owner. */
export interface EmbeddedWorkflows extends OwnerMethods<typeof operations> {
  /** Resumes the runs that were detached, answered or asleep. Nothing does so until you call one of these. */
  readonly worker: Pick<Jobs, "runDue" | "work">;
  /** The services behind the methods, for `runWorkflow` and for packages that build on workflows. */
  readonly deps: WorkflowDeps;
  close(): Promise<void>;
}

/**
 * Opens a SQLite file, which is made if it is missing, or a `postgres://` URL. Do not share it with the runtime,
 * whose runs need other tools and keys. `extra` is for a package that stores more in the same database.
 */
export async function openWorkflows(
  place: string | Database,
  options: WorkflowsOptions,
  extra: { kinds?: readonly ArtifactKind[]; parts?: readonly StorePart[] } = {},
): Promise<EmbeddedWorkflows> {
  const policy = "rulesFor" in options.policy ? options.policy : definePolicy(options.policy);
  const database = await openDatabase(place);
  const artifacts = createArtifactStore({ kinds: [WorkflowKind, ...(extra.kinds ?? [])] });
  const events = [...runEvents, ...workflowEvents, ...checkpointEvents, InstallationChanged];
  const journal = createJournal({ events: [...new Set(events)], holds: artifacts });
  const jobs = createJobs({ database, types: [] });
  const stores = { database, journal, artifacts, jobs, now: Date.now, ids: createIds(Date.now) };
  const budgets = createBudgets(stores);
  const parts = [journal.part, artifacts.part, jobs.part, checkpointPart, budgets.part];
  await migrateOrClose(database, [...parts, ...(extra.parts ?? [])]);
  const registry = await openRegistry(options).catch(async (error) => {
    await database.close();
    throw error;
  });

  const checkpoint = createStoredCheckpoint({
    ...stores,
    policy: () => policy,
    approve: options.approve,
    onAnswered: jobs.wake,
  });
  // The policy keeps tools away from the store's own files.
  const isFile = typeof place === "string" && !place.includes("://");
  const keelsonData = isFile ? ["", "-wal", "-shm"].map((end) => resolve(place) + end) : [];
  const deps: WorkflowDeps = {
    ...stores,
    checkpoint,
    budgets,
    model: options.model,
    openTools: async () => registry,
    surroundings: (folder = ".") => createSurroundings(folder, { keelsonData }),
  };
  jobs.register(defineWorkflowJob(deps));

  return {
    ...createOwnerMethods(operations, { ...checkpoint, workflows: deps }),
    worker: jobs,
    deps,
    close: () => registry.close().finally(() => database.close()),
  };
}
