import { defineArtifactKind } from "@keelson/artifact-store";
import { Id } from "@keelson/core-contracts";
import { AccessLabel, filing } from "@keelson/runs";
import { z } from "zod";
import { Witness } from "../knowing/witnesses.js";
import { MemoryType, Role } from "./labels.js";
import { MemoryAction, MemoryStatus, NEXT_STATUSES } from "./lifecycle.js";

/** Why a memory waits for a person. */
export const ReviewReason = z.enum([
  "proposed",
  "project_update",
  "changes_trusted",
  "conflicts_with_trusted",
  "sensitive_domain",
  "consolidation",
  "personal",
]);
export type ReviewReason = z.infer<typeof ReviewReason>;

const Version = z.string().regex(/^\d+\.\d+\.\d+$/);

/** Set on what came from a conversation with no end user, which other customers must not read. */
const audience = z.string().optional();

/** The record that this one has been folded into, since two laptops had each stored the same. */
const sameAs = Id.optional();

const MemoryBody = z.strictObject({
  type: MemoryType,
  text: z.string(),
  rationale: z.string().optional(),
  /** The speaker's role, if the memory is a message that is kept word for word. */
  role: Role.optional(),
  domain: AccessLabel.optional(),
  ...filing,
  audience,
  validFrom: z.int(),
  validUntil: z.int().optional(),

  /** The sources, messages, memories and runs that it rests on. */
  sources: z.array(z.strictObject({ id: Id, quote: z.string().optional() })),
  /** The files that it names, and that were in the checkout when it was written. */
  files: z.array(z.string()).optional(),
  /** The entity that "I" and "my" refer to, if a person wrote the memory in the first person. */
  voice: Id.optional(),
  /** Who has stated this wording, its author first. */
  witnesses: z.array(Witness),
  /**
   * `conflicts` are the memories that this one seemed to contradict. `compatible` are those that a
   * person said it does not.
   */
  conflicts: z.array(Id),
  compatible: z.array(Id),
  /** The memories that this one replaces, or will replace once it is accepted. */
  supersedes: z.array(Id),
  supersededBy: Id.optional(),
  /** The same memory in the scope that it came from, and in the one that it has gone to. */
  movedFrom: Id.optional(),
  movedTo: Id.optional(),
  sameAs,
  /** The wordings that were corrected, and until when each stood. */
  formerly: z.array(z.strictObject({ version: Version, until: z.int() })),
  waiting: ReviewReason.optional(),

  revision: z.int(),
  change: z.strictObject({ action: MemoryAction, reason: z.string().optional() }),
  /** The version and status that `undo` restores, and who made the change that it would revert. */
  undo: z.strictObject({ to: Version, status: MemoryStatus, by: Id }).optional(),
});
export type MemoryBody = z.infer<typeof MemoryBody>;

/** A statement. Each revision is a version, which keeps the status that the memory had then. */
export const MemoryKind = defineArtifactKind({
  kind: "memory",
  body: MemoryBody,
  lifecycle: NEXT_STATUSES,
  collectable: [],
});

const SourceBody = z.strictObject({
  text: z.string(),
  /** A document's path, as recall shows it, and in full. */
  ref: z.string().optional(),
  path: z.string().optional(),
  sameAs,
  ...filing,
  audience,
});
export type SourceBody = z.infer<typeof SourceBody>;

/** Text as it was found: a captured note, or an imported document. Passages are offsets into it. */
export const SourceKind = defineArtifactKind({
  kind: "source",
  body: SourceBody,
  lifecycle: {
    active: ["superseded", "stale", "forgotten"],
    // A source is stale when its file has been moved or deleted.
    stale: ["active", "superseded", "forgotten"],
    forgotten: ["active"],
    superseded: [],
  },
  collectable: ["superseded"],
});

/** The kinds of artifact that memory stores. Pass them to the artifact store. */
export const memoryKinds = [MemoryKind, SourceKind];
