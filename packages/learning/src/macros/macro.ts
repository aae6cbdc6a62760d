import { type Artifact, defineArtifactKind } from "@keelson/artifact-store";
import { defineEvent } from "@keelson/core-contracts";
import { Id } from "@keelson/core-contracts/internal";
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
  /** A model's. */
  summary: z.string().optional(),
  ...Routine.shape,
  ...Guidance.shape,
  /** The arguments that its first call was always given. */
  takes: z.array(z.string()),

  contracts: z.record(z.string(), Contract),
  skills: z.array(z.strictObject({ name: z.string(), id: Id, version: z.string() })),
  /** Whose runs it was mined from, each with the mark of their access. */
  entities: z.record(Id, z.string()),

  minedFrom: z.int(),
  /** Some of those runs. */
  examples: z.array(Id),
  /** Of its own steps, on runs that it was not mined from. */
  savings: Savings,
  validatedAt: z.int(),
  /** Runs up to this time show how things were before a demotion, so they are not mined again. */
  outdatedUntil: z.int().optional(),
  demotion: Demotion.optional(),
});
export type MacroBody = z.infer<typeof MacroBody>;

export const MacroStatus = z.enum(["validated", "demoted"]);

/** One for each tool that sets calls off. Its `uses` are its children, and each version keeps the status that it had. */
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
