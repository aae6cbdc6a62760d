import { coreFault, parseJsonObject } from "@keelson/core-contracts/internal";
import { z } from "zod";

const text = z.string().min(1).optional().catch(undefined);

/** Gemini CLI reports other hooks' context, and the files that the user named, as part of the prompt. */
const ADDED_TO_PROMPT =
  /<hook_context>[^<]*<\/hook_context>|--- Content from referenced files ---.*/gs;

/** What a client hands its model as a prompt, and no person typed. */
const NOT_TYPED =
  /^\s*<(?:task-notification|teammate-message|channel|system-reminder|subagent_notification)\b/;

/** The fields that the hooks need, under every name that a client has for them. */
const Payload = z
  .object({
    hook_event_name: text,
    hookEventName: text,
    cursor_version: text,
    conversation_id: text,
    session_id: text,
    sessionId: text,
    turn_id: text,
    generation_id: text,
    timestamp: text,
    transcript_path: text,
    cwd: text,
    prompt: text,
    last_assistant_message: text,
    prompt_response: text,
    text,
    workspace_roots: z.array(z.string()).catch([]),
    tool_name: text,
    tool_use_id: text,
    agent_id: text,
    error: text,
    tool_input: z.unknown().optional(),
    tool_response: z.unknown().optional(),
    mcp_context: z.object({ server_name: text }).optional().catch(undefined),
  })
  .transform((given) => ({
    event: given.hook_event_name ?? given.hookEventName ?? "",
    isFromCursor: given.cursor_version !== undefined,
    conversation: given.conversation_id ?? given.session_id ?? given.sessionId,
    turn: given.turn_id ?? given.generation_id ?? given.timestamp,
    transcript: given.transcript_path,
    // Cursor writes a Windows folder as a URL's path.
    folder: given.workspace_roots[0]?.replace(/^\/(?=[a-z]:)/i, "") ?? given.cwd,
    prompt: given.prompt?.replace(ADDED_TO_PROMPT, "").trim(),
    isTyped: given.agent_id === undefined && !NOT_TYPED.test(given.prompt ?? ""),
    call: given.tool_name && {
      id: given.tool_use_id ?? "",
      name: given.tool_name,
      arguments: argumentsOf(given.tool_input),
    },
    server: given.mcp_context?.server_name,
    result: given.tool_response,
    error: given.error,
    reply: (given.last_assistant_message ?? given.prompt_response ?? given.text)?.replace(
      /^\[no response text\]$/,
      "",
    ),
  }));
export type Payload = z.output<typeof Payload>;

function argumentsOf(input: unknown): string {
  try {
    return JSON.stringify(input ?? {});
  } catch (cause) {
    throw coreFault("input_too_large", "A call's arguments may nest at most 64 deep.", { cause });
  }
}

export function readPayload(input: string): Payload {
  const given = parseJsonObject(input);
  if (!given) throw coreFault("invalid_input", "A hook takes its client's JSON object on stdin.");
  return Payload.parse(given);
}
