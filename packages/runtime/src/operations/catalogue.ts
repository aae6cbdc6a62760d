import { historyOperations } from "@keelson/answering/internal";
import { policyOperations } from "@keelson/checkpoint/internal";
import type { Operation } from "@keelson/core-contracts/internal";
import { channelOperations, entityOperations, keyOperations } from "@keelson/entity-graph/internal";
import {
  componentOperations,
  executionOperations,
  scheduleOperations,
  signalOperations,
  skillOperations,
  usageOperations,
  workflowOperations,
} from "@keelson/execution/internal";
import { learningOperations, macroOperations } from "@keelson/learning/internal";
import { memoryOperations, reportOperations } from "@keelson/memory/internal";
import { promotionOperations } from "@keelson/promotion/internal";
import type { z } from "zod";
import { holdOperations } from "../gate/hold-operations.js";
import { gateOperations } from "../gate/operations.js";
import { readinessOperations } from "../readiness/operations.js";
import { providerOperations } from "../readiness/provider-operations.js";
import type { Services } from "../services.js";
import { storeOperations } from "../store/operations.js";

/** Every operation, by its method's name. Hosts list them in this order. */
export const catalogue = {
  ...memoryOperations,
  ...historyOperations,
  ...executionOperations,
  ...signalOperations,
  ...workflowOperations,
  ...skillOperations,
  ...componentOperations,
  ...scheduleOperations,
  ...learningOperations,
  ...macroOperations,
  ...promotionOperations,
  ...reportOperations,
  ...usageOperations,
  ...gateOperations,
  ...holdOperations,
  ...policyOperations,
  ...entityOperations,
  ...channelOperations,
  ...keyOperations,
  ...providerOperations,
  ...readinessOperations,
  ...storeOperations,
} satisfies Record<string, Operation<Services>>;

export type Catalogue = typeof catalogue;
export type InputOf<Method extends keyof Catalogue> = z.input<Catalogue[Method]["input"]>;
export type OutputOf<Method extends keyof Catalogue> = z.output<Catalogue[Method]["output"]>;

export const operations: readonly Operation<Services>[] = Object.values(catalogue);
