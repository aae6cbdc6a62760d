import type { AskPorts } from "@keelson/answering/internal";
import type { LearningDeps } from "@keelson/learning/internal";
import {
  CanarySettings,
  createTraffic,
  type PromotionDeps,
  rollbacksSince,
} from "@keelson/promotion/internal";
import type { KeelsonConfig } from "../config/config.js";
import { assemblePromotion, macroStages } from "../promoting/assemble-promotion.js";
import { promotedFor } from "../promoting/promoted.js";
import { diagnosticsPorts } from "../readiness/diagnostics-ports.js";
import type { Records } from "./records.js";
import type { Routing } from "./routing.js";
import type { Stores } from "./stores.js";
import type { Tools } from "./tools.js";
import type { Work } from "./work.js";

/** Learning, diagnostics and promotion, and the one port by which runs get what has been promoted. */
export function assembleImproving(
  stores: Stores,
  config: KeelsonConfig,
  built: Routing & Work & Records & Tools & { asking: AskPorts },
) {
  const { memory, entities, checkpoint, surroundings, workflowTools, jobs, budgets, asking } =
    built;
  const routers = { model: built.model, providers: built.providers, now: stores.now };

  const learning: LearningDeps = {
    ...stores,
    memory,
    surroundings,
    learns: config.learns ?? true,
    accessOf: entities.accessChanges,
    policy: checkpoint.deps.policy,
    tools: async (which) =>
      (which === "all" ? (await workflowTools.get()).registry : await workflowTools.started())
        .tools,
    stages: (project) => macroStages(stores, project),
    modelFor: (caller) => asking.modelFor?.(caller),
  };
  const diagnostics = diagnosticsPorts(
    { ...stores, jobs, budgets, rollbacks: (since) => rollbacksSince(promotion, since) },
    config.database,
  );
  const settings = CanarySettings.parse(config.canary ?? {});
  const traffic = createTraffic({ ...stores, settings });
  const promotion: PromotionDeps = assemblePromotion(stores, {
    ...routers,
    learning,
    diagnostics,
    traffic,
    settings,
  });

  return {
    learning,
    diagnostics,
    promotion,
    promoted: promotedFor(stores, traffic, learning, routers),
  };
}

export type Improving = ReturnType<typeof assembleImproving>;
