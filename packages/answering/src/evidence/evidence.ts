import { Origin, type Sensitivity, toIso } from "@keelson/core-contracts";
import { findMessageRole, type Item } from "@keelson/memory";
import { z } from "zod";
import { flattenFields } from "../apps/fields.js";
import type { ReportedEvent } from "../reporting/reported-event.js";

/** Who wrote a record. The record's kind decides this, never its text or its fields. */
export const RecordAuthor = z.enum([
  "user",
  "assistant",
  "runtime",
  "app",
  "memory",
  "document",
  "context",
  "tool",
  "work",
]);
export type RecordAuthor = z.infer<typeof RecordAuthor>;

/** A record that an answer may rest on. */
export interface CitableRecord {
  readonly id: string;
  readonly by: RecordAuthor;
  readonly text: string;
  /** The record's speaker, its app and type, or its path. */
  readonly name?: string;
  /** The names of the known people that the record is about, however its text refers to them. */
  readonly about?: readonly string[];
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  readonly time?: string;
  readonly ref?: string;
  /** The conversation that a message belongs to. */
  readonly conversation?: string;
  /** What became of the files that a memory names and that have gone. */
  readonly warnings?: readonly string[];
  /** Why it may not hold now, such as "since replaced". */
  readonly caveat?: string;
  /** The wording that it replaced, which says what it is about. */
  readonly formerText?: string;
}

/** A record that supports a claim, with a quotation from it. */
export const Citation = z.object({
  id: z.string().describe("The record's. For a tool's result, its run's."),
  by: RecordAuthor,
  origin: Origin,
  name: z.string().optional(),
  time: z.string().optional(),
  ref: z.string().optional(),
  quote: z.string(),
});
export type Citation = z.infer<typeof Citation>;

/** One statement of an answer, with the records that support it. */
export const Claim = z.object({
  text: z.string(),
  citations: z.array(Citation),
  conflict: z
    .literal(true)
    .optional()
    .describe("It says that the two memories that it cites seem to disagree."),
});
export type Claim = z.infer<typeof Claim>;

export function toItemEvidence(item: Item): CitableRecord {
  const { id, kind, role, speaker, text, rationale, origin, sensitivity, time, ref } = item;
  const by = kind === "message" ? (role ?? "memory") : kind === "passage" ? "document" : kind;
  const name =
    kind === "passage" ? ref : kind === "message" && by !== "runtime" ? speaker : item.saidBy?.name;
  return {
    id,
    origin,
    sensitivity,
    time,
    by,
    warnings: item.goneFiles?.map(
      ({ path, renamedTo }) =>
        `"${path}" no longer exists${renamedTo ? `: it was renamed to ${JSON.stringify(renamedTo)}` : ""}`,
    ),
    about: item.entities?.map((one) => one.name),
    conversation: kind === "message" ? item.conversation : undefined,
    text: rationale ? `${text}\n${rationale}` : text,
    name: name ?? undefined,
    ref: ref ?? undefined,
    caveat: describeCaveat(item),
    formerText: item.replaces?.[0]?.text,
  };
}

function describeCaveat({ outdated, status, later }: Item): string | undefined {
  if (outdated) return "since replaced";
  if (status === "stale") return "since ended";
  return later && "older than another on the subject";
}

export function toEventEvidence(report: ReportedEvent): CitableRecord {
  const { event, app, type, data, attributes } = report;
  const { id, origin, sensitivity } = event;
  const common = { id, origin, sensitivity, time: toIso(event.time), ref: `${attributes.id}` };
  const role = findMessageRole(type);
  if (role) {
    const { text, speaker } = data as { text: string; speaker?: string };
    return { ...common, by: role, text, name: role === "runtime" ? undefined : speaker };
  }
  const fields = [
    ...(attributes.subject ? [["subject", attributes.subject]] : []),
    ...flattenFields(data),
  ];
  const text = fields.map(([path, value]) => (path ? `${path}: ${value}` : value)).join("; ");
  return { ...common, by: "app", text, name: `${app} ${type}` };
}
