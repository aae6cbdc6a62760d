import { historyOperations } from "@keelson/answering";
import { policyOperations } from "@keelson/checkpoint";
import type { Operation } from "@keelson/core-contracts";
import { channelOperations, entityOperations, keyOperations } from "@keelson/entity-graph";
import { componentOperations, executionOperations, skillOperations } from "@keelson/execution";
import { learningOperations, macroOperations } from "@keelson/learning";
import { memoryOperations, reportOperations } from "@keelson/memory";
import { promotionOperations } from "@keelson/promotion";
import { runOperations } from "@keelson/runs";
import { scheduleOperations, workflowOperations } from "@keelson/workflows";
import type { z } from "zod";
import { holdOperations } from "../gate/hold-operations.js";
import { gateOperations } from "../gate/operations.js";
import { projectOperations } from "../projects/operations.js";
import { readinessOperations } from "../readiness/operations.js";
import { providerOperations } from "../readiness/provider-operations.js";
import { storeOperations } from "../store/operations.js";
import { syncOperations } from "../sync/operations.js";

/** Every operation, by its method's name. Hosts list them in this order. */
export const catalogue = {
  ...memoryOperations,
  ...historyOperations,
  ...executionOperations,
  ...runOperations,
  ...workflowOperations,
  ...skillOperations,
  ...componentOperations,
  ...scheduleOperations,
  ...learningOperations,
  ...macroOperations,
  ...promotionOperations,
  ...reportOperations,
  ...gateOperations,
  ...holdOperations,
  ...policyOperations,
  ...entityOperations,
  ...channelOperations,
  ...keyOperations,
  ...providerOperations,
  ...readinessOperations,
  ...projectOperations,
  ...storeOperations,
  ...syncOperations,
} satisfies Record<string, Operation>;

/** The type of `catalogue`, whose keys are the names of the methods. */
export type Catalogue = typeof catalogue;
/** What a method takes, such as `InputOf<"recall">`. */
export type InputOf<Method extends keyof Catalogue> = z.input<Catalogue[Method]["input"]>;
/** What a method returns, such as `OutputOf<"recall">`. */
export type OutputOf<Method extends keyof Catalogue> = z.output<Catalogue[Method]["output"]>;

/** The operations of `catalogue`, as a list. */
export const operations: readonly Operation[] = Object.values(catalogue);
