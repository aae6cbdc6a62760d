import { type Artifact, defineArtifactKind } from "@keelson/artifact-store";
import { Id } from "@keelson/core-contracts/internal";
import { z } from "zod";

export const Kind = z.enum(["macro", "skill", "component", "routes"]);
export type Kind = z.infer<typeof Kind>;

export const Stage = z.enum([
  ...["verification", "testing", "shadow", "approval", "share", "production"],
  ...["failed", "declined", "withdrawn", "rolled_back", "replaced"],
] as const);
export type Stage = z.infer<typeof Stage>;

/** Past the gate, and not yet decided. A target has one candidate in these at a time. */
export const UNDER_WAY = ["testing", "shadow", "approval", "share"] as const satisfies Stage[];
/** Real runs get it. */
export const LIVE = ["share", "production"] as const satisfies Stage[];
export const OPEN = ["verification", ...UNDER_WAY, "production"] as const satisfies Stage[];

export const isAt = (stages: readonly Stage[], { status }: Candidate) => stages.includes(status);

const CandidateBody = z.strictObject({
  kind: Kind,
  /** What it would change, such as a skill's id. */
  target: Id,
  summary: z.string(),
  /** Its subject knows how to read it. */
  content: z.json(),
  /** The runs, memories or events that it came of. */
  sources: z.array(Id),
});

/** It never changes, and its digest is the hash that all its evidence names. Its status is its stage. */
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

export type Candidate<Content = unknown> = Artifact & {
  readonly status: Stage;
  readonly body: Omit<z.infer<typeof CandidateBody>, "content"> & { readonly content: Content };
};

/** Redaction is all that makes a second version. */
export const isIntact = ({ version }: Candidate) => version === "1.0.0";
