import type { EventTypeDefinition } from "./manifest.js";

const text = { type: "string", minLength: 1 };
const name = { ...text, maxLength: 200 };
const evidence = { type: "array", items: text, maxItems: 1000 };

function defineEventType(
  type: string,
  description: string,
  properties: object,
  required = ["text"],
): EventTypeDefinition {
  const cites = "evidence" in properties ? ["evidence"] : [];
  const schema = { type: "object", properties, required };
  return { type, version: 1, description, schema, redacted: [], cites };
}

export const EDGE_REQUEST = "core.edge.request";

/** Event types that any app may report. An app may add fields of its own to those named here. */
export const BUILT_IN: readonly EventTypeDefinition[] = [
  defineEventType("core.transcript.user_message", "What a user said, word for word.", {
    text,
    speaker: name,
    role: { const: "user" },
  }),
  defineEventType("core.transcript.assistant_message", "What a model said, word for word.", {
    text,
    speaker: name,
    role: { const: "assistant" },
  }),
  defineEventType("core.runtime.internal_event", "Text in a conversation that nobody said.", {
    text,
  }),
  defineEventType("core.conversation.summary", "A summary of a conversation.", { text, evidence }),
  defineEventType("core.user.fact", "Something that the app has learned of its user.", {
    text,
    evidence,
  }),
  defineEventType(
    "core.application.preference",
    "A setting that was chosen.",
    { name, value: {}, evidence },
    ["name", "value"],
  ),
  defineEventType("core.operation.error", "Something failed.", { message: text, operation: name }, [
    "message",
  ]),
  defineEventType(
    "core.operation.status",
    "How far something has come.",
    { status: name, operation: name, message: text },
    ["status"],
  ),
  defineEventType(
    EDGE_REQUEST,
    "Something that an edge node is asked to do.",
    { action: name, input: {} },
    ["action"],
  ),
  defineEventType(
    "core.edge.result",
    "What came of that.",
    { outcome: { enum: ["done", "failed", "unknown"] }, result: {} },
    ["outcome"],
  ),
];
