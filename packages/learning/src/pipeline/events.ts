import { defineEvent, FULL_GRANT, Id } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { deriveEventId } from "@keelson/event-store";
import { z } from "zod";
import type { LearningDeps } from "../deps.js";

const packages = { producers: ["learning"], consumers: ["learning"] };

export const OutcomeSighted = defineEvent({
  type: "learning.outcome_sighted",
  summary:
    "A verified run, in the stream of those that used the same tools and had the same verifier.",
  ...packages,
  payload: z.strictObject({
    run: Id,
    /** The memory learned so far from runs like this one. */
    memory: Id.optional(),
  }),
});

export const ImprovementProposed = defineEvent({
  type: "learning.improvement_proposed",
  summary: "The memory that this event names was learned from verified runs, and has committed.",
  ...packages,
  payload: z.strictObject({ skills: z.array(Id) }),
});

/**
 * Guards against handling an event twice, since a follower starts again from the beginning in a
 * store that was loaded from an export.
 */
export const isJournaled = async (
  { journal }: LearningDeps,
  reader: Reader,
  project: string,
  identity: string,
) => (await journal.find(reader, FULL_GRANT, [deriveEventId(project, identity)])).size > 0;
