import { defineEvent } from "@keelson/core-contracts";
import { z } from "zod";
import { MESSAGE_TYPES } from "./messages.js";

const packages = { producers: ["memory"], consumers: [] };

export const MemoryWritten = defineEvent({
  type: "memory.written",
  summary: "A memory was committed, or proposed for review. The event names its artifact.",
  ...packages,
  payload: z.strictObject({ status: z.string() }),
});

export const SourceWritten = defineEvent({
  type: "source.written",
  summary: "A note was captured, or a document imported or changed. The event names its artifact.",
  ...packages,
  payload: z.strictObject({ status: z.string() }),
});

export const memoryEvents = [MemoryWritten, SourceWritten, ...Object.values(MESSAGE_TYPES)];
