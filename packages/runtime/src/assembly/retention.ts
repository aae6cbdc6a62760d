import type { RetentionPolicy } from "@keelson/answering";
import { ConversationAllowanceGiven, HoldMoved, HoldOpened } from "@keelson/checkpoint";
import { provenanceIndexPart } from "@keelson/checkpoint/stored";
import type { StorePart } from "@keelson/database";
import { expiringRunEvents, findUnfinishedRuns } from "@keelson/runs";
import { workflowEvents } from "@keelson/workflows";
import type { KeelsonConfig } from "../config/config.js";
import type { Stores } from "./stores.js";

/** The longest that a hold can wait. */
const LONGEST_HOLD_MS = 7 * 24 * 3_600_000;

/** Allowances for good are left out, since they outlast the runs in which they were given. */
const RUN_TYPES = [
  ...expiringRunEvents,
  ...workflowEvents,
  HoldOpened,
  HoldMoved,
  ConversationAllowanceGiven,
].map(({ type }) => type);

/** Adds to the retention rules which events are a run's, and which runs may still go on. */
export const createRetention = (
  { journal, now }: Stores,
  config: KeelsonConfig,
  indexes: StorePart[],
): RetentionPolicy => ({
  rules: config.retention ?? [],
  indexes: [...indexes, provenanceIndexPart],
  runTypes: RUN_TYPES,
  findActiveRuns: (reader, streams, since) =>
    findUnfinishedRuns(journal, reader, streams, {
      since,
      isPending: ({ type, time }) => type === HoldOpened.type && time > now() - LONGEST_HOLD_MS,
    }),
});
