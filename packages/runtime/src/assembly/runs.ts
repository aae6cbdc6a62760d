import { createCheckpoint } from "@keelson/checkpoint/internal";
import { createAgent, createModelProxy } from "@keelson/execution/internal";
import type { KeelsonConfig } from "../config/config.js";
import type { Improving } from "./improving.js";
import type { Records } from "./records.js";
import type { Routing } from "./routing.js";
import type { Stores } from "./stores.js";
import type { Tools } from "./tools.js";
import type { Work } from "./work.js";

/** Keelson's own agent, which also runs workflows, and the proxy for clients' agents. */
export function assembleRuns(
  stores: Stores,
  config: KeelsonConfig,
  built: Routing & Work & Records & Tools & Improving,
) {
  const { memory, surroundings, budgets, promoted, entities, checkpoint, onHeld } = built;
  const shared = { ...stores, memory, surroundings, budgets, promoted };

  const agent = createAgent({
    ...shared,
    registry: built.registry,
    checkpoint,
    model: built.model,
    atFaultPoint: config.atFaultPoint,
    workflows: {
      queue: built.queue,
      tools: built.workflowTools.get,
      refresh: entities.refresh,
      isSchedulePaused: built.schedules.isPaused,
      onHeld,
    },
    async askerOf({ kind, entityId, binding }) {
      const people = kind === "person" ? await entities.knownPeople(stores.database) : [];
      const [name] = people.find(({ identities }) => identities.includes(entityId))?.names ?? [];
      return name === undefined ? undefined : { name, channel: binding?.channel };
    },
  });

  const { webhook: _, ...settings } = config.gateway ?? {};
  const models = createModelProxy({
    ...shared,
    settings,
    providers: built.providers,
    // The tools are the client's own.
    checkpoint: createCheckpoint({ ...checkpoint.deps, registry: undefined }),
    onHeld,
  });

  return { agent, models };
}
