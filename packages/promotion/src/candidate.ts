import { type Artifact, defineArtifactKind } from "@keelson/artifact-store";
import { Id } from "@keelson/core-contracts";
import { z } from "zod";

/** The kinds that Keelson's own operations know. A program may supply subjects for others. */
export const BuiltInKind = z.enum(["macro", "skill", "component", "routes"]);
export type BuiltInKind = z.infer<typeof BuiltInKind>;

/** The six stages on the way to production, in order, and then the five ways to end. */
export const CandidateStage = z.enum([
  ...["verification", "testing", "shadow", "approval", "share", "production"],
  ...["failed", "declined", "withdrawn", "rolled_back", "replaced"],
] as const);
export type CandidateStage = z.infer<typeof CandidateStage>;

/** The stages between the gate and production. A target has at most one candidate in them. */
export const TRIAL_STAGES = [
  "testing",
  "shadow",
  "approval",
  "share",
] as const satisfies CandidateStage[];
/** The stages in which real runs get the candidate. */
export const LIVE_STAGES = ["share", "production"] as const satisfies CandidateStage[];
/** The stages of a candidate that has not ended. */
export const OPEN_STAGES = [
  "verification",
  ...TRIAL_STAGES,
  "production",
] as const satisfies CandidateStage[];

export const hasStage = (stages: readonly CandidateStage[], { status }: Candidate) =>
  stages.includes(status);

const CandidateBody = z.strictObject({
  /** The name under which its subject is registered. */
  kind: Id,
  /** What the candidate would change, such as a skill's id. */
  target: Id,
  summary: z.string(),
  /** The change itself. Only the subject of this kind interprets it. */
  content: z.json(),
  /** The ids of the runs, memories or events that the change was derived from. */
  sources: z.array(Id),
});

/**
 * The artifact kind that stores candidates. The body never changes, so evidence can name it by its
 * digest. The artifact's status is the candidate's stage.
 */
export const CandidateKind = defineArtifactKind({
  kind: "candidate",
  body: CandidateBody,
  lifecycle: {
    verification: ["testing", "declined", "withdrawn"],
    testing: ["shadow", "failed", "declined", "withdrawn"],
    shadow: ["approval", "failed", "declined", "withdrawn"],
    approval: ["share", "declined", "withdrawn"],
    share: ["production", "rolled_back", "withdrawn"],
    production: ["rolled_back", "replaced", "withdrawn"],
    replaced: ["production"],
    failed: [],
    declined: [],
    withdrawn: [],
    rolled_back: [],
  },
  collectable: [],
});

/** A proposed change, as it is stored. `body.content` is the change, and `status` is its stage. */
export type Candidate<Content = unknown> = Artifact & {
  readonly status: CandidateStage;
  readonly body: Omit<z.infer<typeof CandidateBody>, "content"> & { readonly content: Content };
};

/** Whether nothing in the candidate has been redacted. Only redaction creates a second version. */
export const isIntact = ({ version }: Candidate) => version === "1.0.0";
