import type { Clock, ToolArguments } from "@keelson/core-contracts";
import { FULL_GRANT, toCanonicalJson } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { cleanForStorage } from "@keelson/safety";
import type { ClientConversation } from "../client-run.js";
import { findClientRun } from "../client-run.js";
import { CallAnnounced } from "../events.js";
import type { RunStores } from "../run.js";
import type { Recorder } from "./recorder.js";

/*
 * A client tells its hooks which conversation a call is from, and does not tell its MCP servers. So
 * the hook announces each call to Keelson's own server, which then finds the conversation by the call.
 */

/** A call to Keelson's own MCP server. */
export interface AnnouncedCall {
  readonly tool: string;
  readonly arguments: ToolArguments;
}

/** Long enough for the client to ask its user about the call after the hook has seen it. */
const VALID_MS = 10 * 60_000;

const toStoredArguments = async (args: ToolArguments) =>
  toCanonicalJson((await cleanForStorage(args)).value);

/** Records that a hook saw a call go to Keelson's MCP server, for `findAnnouncedConversation`. */
export async function announceCall(recorder: Recorder, conversation: string, call: AnnouncedCall) {
  const given = await toStoredArguments(call.arguments);
  await recorder.recordEvent(CallAnnounced, { conversation, tool: call.tool, arguments: given });
}

/** The conversation in which this caller's hook has lately announced the call. */
export async function findAnnouncedConversation(
  deps: RunStores & { readonly now: Clock },
  { caller, project }: Omit<ClientConversation, "conversation">,
  call: AnnouncedCall,
): Promise<string | undefined> {
  const recent = {
    project,
    types: [CallAnnounced.type],
    since: deps.now() - VALID_MS,
    order: "newest",
  } as const;
  const { items } = await deps.journal.query(deps.database, FULL_GRANT, recent);
  const wanted = items.length > 0 ? await toStoredArguments(call.arguments) : undefined;

  for (const event of items) {
    const { conversation = "", tool, arguments: given } = payloadOf(CallAnnounced, event) ?? {};
    if (tool !== call.tool || given !== wanted) continue;
    const { run } = await findClientRun(deps, { caller, project, conversation });
    if (run.id === event.stream) return conversation;
  }
  return undefined;
}
