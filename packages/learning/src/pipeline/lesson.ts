import { type Caller, Fault, FULL_GRANT, type Origin } from "@keelson/core-contracts";
import { SYSTEM_CALLER, type WriteReceipt } from "@keelson/memory";
import { z } from "zod";

/** Why nothing was learned from an outcome or a statement. */
export const Unlearned = z.enum([
  "unverified",
  "distrusted",
  "skill_changed",
  "seen_once",
  "nothing_to_say",
  "overruled",
  "sensitive",
  "unsupported",
  "refused",
]);
export type Unlearned = z.infer<typeof Unlearned>;

/** The result for one outcome or statement: a memory's receipt, or why nothing was learned. */
export type Lesson = { readonly receipt: WriteReceipt } | { readonly unlearned: Unlearned };

/**
 * The caller that the learner writes as. It has no review permission, so like any agent it can
 * neither raise an origin nor bypass a hold.
 */
export const buildLearnerCaller = (origin: Origin, endUser: string | undefined): Caller => ({
  ...SYSTEM_CALLER,
  kind: "service",
  grant: { ...FULL_GRANT, permissions: ["memory:read", "memory:write"] },
  speaksAs: { user: origin, system: origin },
  onBehalfOf: endUser === undefined ? undefined : { endUser },
});

/**
 * Memory refuses a text that a person has rejected or redacted. That refusal is a final result, and
 * is not retried.
 */
export async function toLesson(writing: Promise<WriteReceipt>): Promise<Lesson> {
  try {
    return { receipt: await writing };
  } catch (error) {
    if (error instanceof Fault && error.kind !== "unavailable" && error.kind !== "internal")
      return { unlearned: "refused" };
    throw error;
  }
}
