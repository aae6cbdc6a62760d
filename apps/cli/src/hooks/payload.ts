import { resolve } from "node:path";
import { coreFault, parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";

const text = z.string().min(1).optional().catch(undefined);

/** The fields that the hooks need, under every name that a client has for them. */
const HookPayload = z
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
    source: text,
    last_assistant_message: text,
    prompt_response: text,
    text,
    workspace_roots: z.array(z.string()).catch([]),
    tool_name: text,
    tool_use_id: text,
    agent_id: text,
    permission_mode: text,
    error: text,
    tool_input: z.unknown().optional(),
    tool_response: z.unknown().optional(),
    mcp_context: z.object({ server_name: text, tool_name: text }).optional().catch(undefined),
    mcp_server_name: text,
    tool_output: z.unknown().optional(),
    error_message: text,
    failure_type: text,
    command: text,
    file_path: text,
    content: text,
  })
  .transform((given) => ({
    event: given.hook_event_name ?? given.hookEventName ?? "",
    isFromCursor: given.cursor_version !== undefined,
    conversation: given.conversation_id ?? given.session_id ?? given.sessionId,
    turn: given.turn_id ?? given.generation_id ?? given.timestamp,
    transcript: given.transcript_path,
    // Cursor writes a Windows folder as a URL's path.
    roots: given.workspace_roots.map((root) => root.replace(/^\/(?=[a-z]:)/i, "")),
    cwd: given.cwd,
    prompt: given.prompt?.trim(),
    author: findAuthor(given),
    isResumed: given.source === "resume",
    permissionMode: given.permission_mode,
    call: given.tool_name
      ? {
          id: given.tool_use_id ?? "",
          name: given.tool_name,
          arguments: writeArguments(given.tool_input),
        }
      : undefined,
    server: given.mcp_context?.server_name ?? given.mcp_server_name,
    serverTool: given.mcp_context?.tool_name,
    command: given.command,
    file: given.file_path,
    result: given.tool_response ?? given.tool_output ?? given.content,
    error: given.error ?? given.error_message,
    wasDenied: given.failure_type === "permission_denied",
    reply: (given.last_assistant_message ?? given.prompt_response ?? given.text)?.replace(
      /^\[no response text\]$/,
      "",
    ),
  }));
export type HookPayload = z.output<typeof HookPayload> & { readonly folder?: string };

/** Who wrote a prompt, where the client says so. A subagent's was written by its parent, and a wake-up by the model. */
function findAuthor({ agent_id, source }: { agent_id?: string; source?: string }) {
  if (agent_id === undefined && source === undefined) return undefined;
  return agent_id === undefined && (source === "user" || source === "sdk")
    ? ("user" as const)
    : ("machine" as const);
}

function writeArguments(input: unknown): string {
  try {
    // Cursor gives an MCP tool's arguments as JSON text.
    return JSON.stringify((typeof input === "string" && parseJsonObject(input)) || (input ?? {}));
  } catch (cause) {
    throw coreFault("input_too_large", "A call's arguments may nest at most 64 deep.", { cause });
  }
}

/** Relative paths in it start at `cwd`. */
export function readPayload(input: string, cwd: string): HookPayload {
  const given = parseJsonObject(input);
  if (!given) throw coreFault("invalid_input", "A hook takes its client's JSON object on stdin.");
  const { transcript, ...rest } = HookPayload.parse(given);
  const folder = rest.cwd ?? rest.roots[0];
  return {
    ...rest,
    folder: folder && resolve(cwd, folder),
    transcript: transcript && resolve(cwd, transcript),
  };
}
