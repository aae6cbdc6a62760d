import { type Artifact, defineArtifactKind } from "@keelson/artifact-store";
import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";
import { Savings } from "./following/savings.js";
import { Routine } from "./routine.js";

const DemotionReason = z.enum([
  "unused",
  "stopped_matching",
  "contract_changed",
  "skill_changed",
  "entity_changed",
  "child_changed",
  "redacted",
]);

export const Demotion = z.strictObject({ reason: DemotionReason, detail: z.string() });
export type Demotion = z.infer<typeof Demotion>;

/** A tool's effect under the policy, and a digest of its definition if Keelson had that. */
const Contract = z.strictObject({ effect: z.string(), definition: z.string().optional() });
export type Contract = z.infer<typeof Contract>;

export const Guidance = z.strictObject({
  hints: z.array(z.string()).describe("What the model said each time that it made these calls."),
  plan: z.array(z.string()).describe("The plan that they were part of each time."),
});
export type Guidance = z.infer<typeof Guidance>;

const MacroBody = z.strictObject({
  name: z.string(),
  /** Written by a model, when the macro is tidied. */
  summary: z.string().optional(),
  ...Routine.shape,
  ...Guidance.shape,
  /** The arguments that the trigger call was always given. */
  takes: z.array(z.string()),

  contracts: z.record(z.string(), Contract),
  skills: z.array(z.strictObject({ name: z.string(), id: Id, version: z.string() })),
  /** The entities whose runs the macro was mined from, each with its access mark at that time. */
  entities: z.record(Id, z.string()),

  minedFrom: z.int(),
  /** The ids of some of the runs that it was mined from. */
  examples: z.array(Id),
  /** What the macro's own steps saved in held-out runs. */
  savings: Savings,
  validatedAt: z.int(),
  /** Runs up to this time show how things were before a demotion, so they are not mined again. */
  outdatedUntil: z.int().optional(),
  demotion: Demotion.optional(),
});
export type MacroBody = z.infer<typeof MacroBody>;

export const MacroStatus = z.enum(["validated", "demoted"]);

/**
 * The artifact kind that stores macros, one for each trigger tool. A macro's `uses` are its
 * children. A version's status never changes: demotion adds a version.
 */
export const MacroKind = defineArtifactKind({
  kind: "macro",
  body: MacroBody,
  lifecycle: { validated: [], demoted: [] },
  collectable: [],
});

export type Macro = Artifact & { readonly body: MacroBody };

export const MacroChanged = defineEvent({
  type: "macro.changed",
  summary: "The version of a macro that this event names was validated or demoted.",
  producers: ["learning"],
  consumers: [],
  payload: z.strictObject({ status: MacroStatus, reason: DemotionReason.optional() }),
});
