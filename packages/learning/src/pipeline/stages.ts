import { type Caller, Fault, FULL_GRANT, type Origin } from "@keelson/core-contracts";
import { KEEPER, type Receipt } from "@keelson/memory/internal";
import { z } from "zod";

/** Why something taught nothing. */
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

/** How one outcome or one statement came out of the pipeline. */
export type Lesson = { readonly receipt: Receipt } | { readonly unlearned: Unlearned };

/** It writes as any agent does. It may not review, so it can neither raise an origin nor get past a hold. */
export const learnerFor = (origin: Origin, endUser: string | undefined): Caller => ({
  ...KEEPER,
  kind: "service",
  grant: { ...FULL_GRANT, permissions: ["memory:read", "memory:write"] },
  speaksAs: { user: origin, system: origin },
  onBehalfOf: endUser === undefined ? undefined : { endUser },
});

/** Memory refuses what a person has rejected or redacted. That is an answer, and is not tried again. */
export async function written(writing: Promise<Receipt>): Promise<Lesson> {
  try {
    return { receipt: await writing };
  } catch (error) {
    if (error instanceof Fault && error.kind !== "unavailable" && error.kind !== "internal")
      return { unlearned: "refused" };
    throw error;
  }
}
