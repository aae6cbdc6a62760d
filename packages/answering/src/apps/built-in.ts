import type { Definition } from "./manifest.js";

const text = { type: "string", minLength: 1 };
const name = { ...text, maxLength: 200 };
const evidence = { type: "array", items: text, maxItems: 1000 };

function builtIn(
  type: string,
  description: string,
  properties: object,
  required: string[],
): Definition {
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

/** Any app may report these, with fields of its own beside the ones named. */
export const BUILT_IN: readonly Definition[] = [
  builtIn(
    "core.transcript.user_message",
    "What a user said, word for word.",
    { text, speaker: name, role: { const: "user" } },
    ["text"],
  ),
  builtIn(
    "core.transcript.assistant_message",
    "What a model said, word for word.",
    { text, speaker: name, role: { const: "assistant" } },
    ["text"],
  ),
  builtIn("core.runtime.internal_event", "Text in a conversation that nobody said.", { text }, [
    "text",
  ]),
  builtIn("core.conversation.summary", "A summary of a conversation.", { text, evidence }, [
    "text",
  ]),
  builtIn("core.user.fact", "Something that the app has learned of its user.", { text, evidence }, [
    "text",
  ]),
  builtIn(
    "core.application.preference",
    "A setting that was chosen.",
    { name, value: {}, evidence },
    ["name", "value"],
  ),
  builtIn("core.operation.error", "Something failed.", { message: text, operation: name }, [
    "message",
  ]),
  builtIn(
    "core.operation.status",
    "How far something has come.",
    { status: name, operation: name, message: text },
    ["status"],
  ),
  builtIn(
    EDGE_REQUEST,
    "Something that an edge node is asked to do.",
    { action: name, input: {} },
    ["action"],
  ),
  builtIn(
    "core.edge.result",
    "What came of that.",
    { outcome: { enum: ["done", "failed", "unknown"] }, result: {} },
    ["outcome"],
  ),
];
