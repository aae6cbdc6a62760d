import { Id, Name, Origin, Sensitivity } from "@keelson/core-contracts";
import { AssistantMessage } from "@keelson/runs";
import { z } from "zod";
import { MemoryKind, SourceKind } from "../model/kinds.js";
import { Role } from "../model/labels.js";
import { MemoryStatus } from "../model/lifecycle.js";
import { WorkNoted } from "../work/note.js";

/*
 * A record as laptops exchange it: a set of revisions, each naming those that it came after. The set only
 * grows, and words only ever leave it, so copies can be merged in any order and no clock decides anything.
 * No id is made from a text, so what is left of an erased record confirms no guess.
 */

const { formerly, undo } = MemoryKind.body.shape;

/** Each kind's body. It names revisions where a store names versions, and has no place for an end user. */
export const SHARED_BODIES = {
  memory: MemoryKind.body.omit({ endUser: true }).extend({
    formerly: z.array(formerly.element.extend({ version: Id })),
    undo: undo.unwrap().extend({ to: Id }).optional(),
  }),
  source: SourceKind.body.omit({ endUser: true, path: true }),
  message: AssistantMessage.payload
    .omit({ endUser: true, report: true, recallable: true, calls: true })
    .extend({ role: Role }),
  /** A run's start, which has the id `run`, or else a note or a prompt of that run. */
  work: z.strictObject({
    run: Id,
    conversation: z.string().optional(),
    text: z.string(),
    note: WorkNoted.payload.optional(),
  }),
};

/** How an erasure chose a record, which says how far another laptop looks for copies of it. */
export const Reach = z.enum(["id", "conversation", "text", "text_everywhere"]);
export type Reach = z.infer<typeof Reach>;

/** Where a secret string has lost words. `tag` is too short to confirm a guess, and only tells wordings apart. */
const Outline = z.strictObject({ field: z.string(), shape: z.string(), tag: z.string() });
export type Outline = z.infer<typeof Outline>;

const MAX_TIME = 8.64e15;

const defineRecord = <Kind extends string, Body extends z.ZodType, Status extends z.ZodType>(
  kind: Kind,
  prefix: string,
  body: Body,
  status: Status,
) =>
  z.strictObject({
    kind: z.literal(kind),
    id: Id.startsWith(prefix),
    project: Name,
    reach: Reach.optional(),
    /** Each comes after those that it names. */
    revisions: z
      .array(
        z.strictObject({
          id: Id,
          after: z.array(Id),
          erased: z.literal(true).optional(),
          outlines: z.array(Outline).optional(),
          /** Missing if it is erased or secret, or is an old text of a source. */
          content: z
            .strictObject({
              status,
              origin: Origin,
              sensitivity: Sensitivity,
              by: Id,
              at: z.int().min(-MAX_TIME).max(MAX_TIME),
              body,
            })
            .optional(),
        }),
      )
      .min(1),
  });

const SharedMemory = defineRecord(
  "memory",
  "mem_",
  SHARED_BODIES.memory,
  MemoryStatus.exclude(["redacted"]),
);
const SharedSource = defineRecord(
  "source",
  "src_",
  SHARED_BODIES.source,
  MemoryStatus.extract(["active", "stale", "forgotten"]),
);
const SharedMessage = defineRecord("message", "msg_", SHARED_BODIES.message, z.literal("active"));
const SharedWork = defineRecord("work", "msg_", SHARED_BODIES.work, z.literal("active"));

const Tombstone = z.strictObject({ kind: z.literal("erased"), id: Id, reach: Reach.optional() });
export type Tombstone = z.infer<typeof Tombstone>;

/** A record as laptops exchange it, or what is left of one that was erased. */
export const SharedEntry = z.discriminatedUnion("kind", [
  SharedMemory,
  SharedSource,
  SharedMessage,
  SharedWork,
  Tombstone,
]);
export type SharedEntry = SharedRecord | Tombstone;

type ContentOf<Schema extends z.ZodType<{ revisions: { content?: unknown }[] }>> = NonNullable<
  z.infer<Schema>["revisions"][number]["content"]
>;
export type MemoryContent = ContentOf<typeof SharedMemory>;
export type SourceContent = ContentOf<typeof SharedSource>;
export type MessageContent = ContentOf<typeof SharedMessage>;
export type WorkContent = ContentOf<typeof SharedWork>;
export type Content = MemoryContent | SourceContent | MessageContent | WorkContent;

export interface Revision {
  readonly id: string;
  readonly after: readonly string[];
  readonly erased?: true;
  readonly outlines?: readonly Outline[];
  readonly content?: Content;
}

export interface SharedRecord {
  readonly kind: keyof typeof SHARED_BODIES;
  readonly id: string;
  readonly project: string;
  readonly reach?: Reach;
  readonly revisions: readonly Revision[];
}

export const isLive = (entry: SharedEntry): entry is SharedRecord => entry.kind !== "erased";

export const isEvent = ({ kind }: SharedRecord) => kind === "message" || kind === "work";

export const listContents = ({ revisions }: SharedRecord) =>
  revisions.flatMap(({ content }) => content ?? []);

export const mapContents = (
  record: SharedRecord,
  change: (content: Content, revision: Revision) => Content | undefined,
): SharedRecord => ({
  ...record,
  revisions: record.revisions.map((one) => ({
    ...one,
    content: one.content && change(one.content, one),
  })),
});
