import { defineEvent, Id } from "@keelson/core-contracts";
import { UsageKept } from "@keelson/runs";
import { z } from "zod";
import { RecallEvaluated } from "../evaluating/receipt.js";
import { WorkNoted } from "../work/note.js";
import { MemoryAction, MemoryStatus } from "./lifecycle.js";
import { MESSAGE_TYPES } from "./messages.js";
import { WriteReceipt } from "./receipt.js";

const packages = { producers: ["memory"], consumers: ["memory"] };

/** The event that records each revision of a memory. */
export const MemoryWritten = defineEvent({
  type: "memory.written",
  summary: "A memory was created or revised. The event names the revision, which holds the reason.",
  ...packages,
  payload: z.strictObject({ action: MemoryAction, status: MemoryStatus }),
});

export const WriteAnswered = defineEvent({
  type: "memory.write_answered",
  summary: "A write with an idempotency key got this receipt, which a retry gets too.",
  ...packages,
  payload: WriteReceipt,
});

/** The event that records each change to a note or a document. */
export const SourceWritten = defineEvent({
  type: "source.written",
  summary: "A note or a document was stored, changed or withdrawn. The event names its artifact.",
  producers: ["memory"],
  consumers: [],
  payload: z.strictObject({ status: MemoryStatus, reason: z.string().optional() }),
});

export const TextRedacted = defineEvent({
  type: "memory.text_redacted",
  summary:
    "Words were blacked out of a memory or a source. The event names the version that is left.",
  producers: ["memory"],
  consumers: [],
  payload: z.strictObject({ reason: z.string() }),
});

export const TeamTrusted = defineEvent({
  type: "memory.team_trusted",
  summary: "A person changed which of the team's memories are trusted. It has all their digests.",
  ...packages,
  payload: z.strictObject({ ids: z.array(Id) }),
});

/** The event types that memory writes. Pass them to the journal. */
export const memoryEvents = [
  RecallEvaluated,
  TextRedacted,
  TeamTrusted,
  MemoryWritten,
  WriteAnswered,
  SourceWritten,
  UsageKept,
  WorkNoted,
  ...Object.values(MESSAGE_TYPES),
];
