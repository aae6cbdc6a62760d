import type { EventTypeDefinition } from "./manifest.js";

const text = { type: "string", minLength: 1 };
const name = { ...text, maxLength: 200 };
const evidence = { type: "array", items: text, maxItems: 1000 };

function defineBuiltIn(
  type: string,
  description: string,
  properties: object,
  required: string[],
): EventTypeDefinition {
  const cites = "evidence" in properties ? ["evidence"] : [];
  return {
    type,
    version: 1,
    description,
    schema: { type: "object", properties, required },
    redacted: [],
    cites,
  };
}

export const EDGE_REQUEST = "core.edge.request";

/** Event types that any app may report. An app may add fields of its own to those named here. */
export const BUILT_IN: readonly EventTypeDefinition[] = [
  defineBuiltIn(
    "core.transcript.user_message",
    "What a user said, word for word.",
    { text, speaker: name, role: { const: "user" } },
    ["text"],
  ),
  defineBuiltIn(
    "core.transcript.assistant_message",
    "What a model said, word for word.",
    { text, speaker: name, role: { const: "assistant" } },
    ["text"],
  ),
  defineBuiltIn(
    "core.runtime.internal_event",
    "Text in a conversation that nobody said.",
    { text },
    ["text"],
  ),
  defineBuiltIn("core.conversation.summary", "A summary of a conversation.", { text, evidence }, [
    "text",
  ]),
  defineBuiltIn(
    "core.user.fact",
    "Something that the app has learned of its user.",
    { text, evidence },
    ["text"],
  ),
  defineBuiltIn(
    "core.application.preference",
    "A setting that was chosen.",
    { name, value: {}, evidence },
    ["name", "value"],
  ),
  defineBuiltIn("core.operation.error", "Something failed.", { message: text, operation: name }, [
    "message",
  ]),
  defineBuiltIn(
    "core.operation.status",
    "How far something has come.",
    { status: name, operation: name, message: text },
    ["status"],
  ),
  defineBuiltIn(
    EDGE_REQUEST,
    "Something that an edge node is asked to do.",
    { action: name, input: {} },
    ["action"],
  ),
  defineBuiltIn(
    "core.edge.result",
    "What came of that.",
    { outcome: { enum: ["done", "failed", "unknown"] }, result: {} },
    ["outcome"],
  ),
];
