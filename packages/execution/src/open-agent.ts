import { createOwnerMethods, type OwnerMethods } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { ChatEngine } from "@keelson/inference";
import { createMemory } from "@keelson/memory";
import { createTextIndex } from "@keelson/retrieval";
import { type EmbeddedWorkflows, openWorkflows, type WorkflowsOptions } from "@keelson/workflows";
import { ComponentKind } from "./code/components.js";
import { componentOperations } from "./code/operations.js";
import { executionOperations } from "./operations.js";
import { skillOperations } from "./skills/operations.js";
import { SkillKind } from "./skills/skill-index.js";

const operations = { ...executionOperations, ...skillOperations, ...componentOperations };

/** The agent loop without the runtime. A planned task runs as a workflow, so it has those methods too. */
export interface EmbeddedAgent extends EmbeddedWorkflows, OwnerMethods<typeof operations> {}

/** Opens a SQLite file or a `postgres://` URL, as `openWorkflows` does, with a model that carries out tasks. */
export async function openAgent(
  place: string | Database,
  options: WorkflowsOptions & { readonly model: ChatEngine },
): Promise<EmbeddedAgent> {
  const index = createTextIndex();
  const extra = { kinds: [SkillKind, ComponentKind], parts: [index.part] };
  const workflows = await openWorkflows(place, options, extra);
  const stores = { ...workflows.deps, index };
  const agent = { ...stores, memory: createMemory(stores), registry: await stores.openTools() };
  return { ...workflows, ...createOwnerMethods(operations, { ...agent, agent }) };
}
