import { isPersonalProject, Origin, Sensitivity, toIso } from "@keelson/core-contracts";
import type { TextLocator } from "@keelson/retrieval";
import { Metadata } from "@keelson/runs";
import { z } from "zod";
import { ReviewReason } from "../model/kinds.js";
import { MemoryType, Role } from "../model/labels.js";
import { applyValidTime, MemoryStatus } from "../model/lifecycle.js";
import type { StoredMemory, StoredRecord } from "../model/records.js";
import { PersonLink } from "../people/directory.js";
import { MemoryScope } from "../scopes/scope.js";

const Time = z.string().describe("An ISO time.");

/** A memory that an item refers to. It has no text if the caller may not read that memory. */
export const RelatedMemory = z.object({
  id: z.string(),
  status: MemoryStatus,
  origin: Origin,
  text: z.string().optional(),
});
export type RelatedMemory = z.infer<typeof RelatedMemory>;

/** A statement in the team's file, or in a client's instructions such as CLAUDE.md. */
const FileLine = z.object({
  file: z.string(),
  line: z.int(),
  text: z.string(),
  origin: Origin,
  id: z.string().optional(),
});
export type FileLine = z.infer<typeof FileLine>;

/** One memory, passage, message or record of work, as every read shows it. */
export const Item = z.object({
  id: z
    .string()
    .describe("The memory, the message, a passage's source, or the run that did the work."),
  project: z.string(),
  scope: MemoryScope.exclude(["project"]).optional().describe("If it is not the project's own."),
  kind: z.enum(["memory", "passage", "message", "work"]),
  text: z.string(),
  origin: Origin.describe("Where the text came from. Only user and reviewed text is trusted."),
  sensitivity: Sensitivity,
  time: Time,
  ref: z.string().nullable().describe("An imported message's own id, or a document's path."),
  line: z.int().optional().describe("Where a passage starts."),
  role: Role.optional(),
  speaker: z.string().optional(),
  conversation: z.string().optional(),
  title: z.string().optional(),
  people: z.array(z.string()).optional(),
  entities: z
    .array(PersonLink)
    .optional()
    .describe("The known people that it names or is filed under."),
  saidBy: PersonLink.optional().describe('Who its "I" and "my" are.'),
  metadata: Metadata.optional(),
  endUser: z.string().optional(),

  type: MemoryType.optional(),
  status: MemoryStatus.optional(),
  revision: z.int().optional(),
  rationale: z.string().optional(),
  domain: z.string().optional(),
  validUntil: Time.optional(),
  corroborations: z.int().optional().describe("How many times others have said it too."),
  confidence: z
    .number()
    .optional()
    .describe("Up to 1, if independent sources bear it out. It decays."),
  waiting: ReviewReason.optional().describe("Why it waits for a person."),
  replaces: z
    .array(RelatedMemory)
    .optional()
    .describe("What accepting it would retire, or what it replaced, if that is what matched."),
  later: z
    .object({ id: z.string(), time: Time })
    .optional()
    .describe("A later statement on the same subject, which may have replaced it."),
  conflicts: z.array(RelatedMemory).optional().describe("Memories that seem to contradict it."),
  goneFiles: z
    .array(z.object({ path: z.string(), renamedTo: z.string().optional() }))
    .optional()
    .describe("Files that it names, and that have since been deleted or renamed."),
  contradicts: z.array(FileLine).optional().describe("Lines of files that seem to say otherwise."),
  overriddenBy: RelatedMemory.optional().describe("The rule to go by in this project."),
  outdated: RelatedMemory.optional().describe(
    "What it says no longer holds. This is what stands now.",
  ),
});
export type Item = z.infer<typeof Item>;

/** An item that a search found. A higher score is a better match. */
export const RecallResult = Item.extend({ score: z.number() });
export type RecallResult = z.infer<typeof RecallResult>;

/** Converts a record to an item. For a source, `span` selects the passage. */
export function toItem(
  record: StoredRecord,
  now: number,
  span?: Pick<TextLocator, "start" | "end">,
): Item {
  const { id, project, origin, sensitivity } = record;
  const { text, conversation, people, metadata, endUser } = record.body;
  const item: Item = {
    id,
    project,
    scope: isPersonalProject(project) ? "me" : undefined,
    kind: "memory",
    text,
    origin,
    sensitivity,
    ...toKindFields(record, now, span),
    conversation,
    people: people?.length ? people : undefined,
    metadata,
    endUser,
  };
  return Object.fromEntries(
    Object.entries(item).filter(([, value]) => value !== undefined),
  ) as Item;
}

function toKindFields(
  record: StoredRecord,
  now: number,
  span?: Pick<TextLocator, "start" | "end">,
) {
  if (record.kind === "memory") return toMemoryFields(record, now);
  const { text, ref = null } = record.body;
  if (record.kind === "message") {
    const { role, speaker, title } = record.body;
    return { kind: "message", time: toIso(record.time), ref, role, speaker, title } as const;
  }
  const { start = 0, end = text.length } = span ?? {};
  return {
    kind: "passage" as const,
    text: text.slice(start, end),
    time: toIso(record.createdAt),
    ref,
    line: text.slice(0, start).split("\n").length,
    status: record.status === "active" ? undefined : record.status,
  };
}

function toMemoryFields({ status, body }: StoredMemory, now: number) {
  const { type, revision, rationale, role, domain, validFrom, validUntil, waiting } = body;
  return {
    time: toIso(validFrom),
    ref: null,
    type,
    status: applyValidTime(status, validUntil, now),
    revision,
    rationale,
    role,
    domain,
    waiting,
    validUntil: validUntil === undefined ? undefined : toIso(validUntil),
    corroborations: body.witnesses.length - 1 || undefined,
  };
}
