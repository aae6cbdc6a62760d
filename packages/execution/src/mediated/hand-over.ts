import {
  type Caller,
  type Clock,
  canonicalJson,
  FULL_GRANT,
  type ToolArguments,
} from "@keelson/core-contracts/internal";
import { draft, payloadOf } from "@keelson/event-store";
import { clean } from "@keelson/memory/internal";
import { CallAnnounced } from "../events.js";
import { envelopeOf } from "../steps/phases.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { mediatedRunId } from "./transcript.js";

/*
 * A client tells its hooks which conversation a call is from, and does not tell its MCP servers. So
 * the hook announces each call to Keelson's own server, which then finds the conversation by the call.
 */

type Deps = StepRunnerDeps & { readonly now: Clock };

export interface OwnCall {
  readonly caller: Caller;
  readonly project: string;
  readonly tool: string;
  readonly arguments: ToolArguments;
}

/** The client may put the call to its user in between. */
const VALID_MS = 10 * 60_000;

const writtenDown = async (args: ToolArguments) => canonicalJson((await clean(args)).value);

export async function announceCall(
  { database, journal }: Deps,
  { caller, project, tool, arguments: args }: OwnCall,
  conversation: string,
) {
  const run = { id: mediatedRunId(caller, project, conversation), project, actor: caller.entityId };
  const payload = { conversation, tool, arguments: await writtenDown(args) };
  await database.transaction((tx) =>
    journal.append(tx, [draft(CallAnnounced, payload, { ...envelopeOf(run), origin: "agent" })]),
  );
}

export async function conversationOfCall(
  { database, journal, now }: Deps,
  { caller, project, tool, arguments: args }: OwnCall,
) {
  const recent = {
    project,
    types: [CallAnnounced.type],
    since: now() - VALID_MS,
    order: "newest",
  } as const;
  const { items } = await journal.query(database, FULL_GRANT, recent);
  const wanted = items.length > 0 ? await writtenDown(args) : undefined;
  for (const event of items) {
    const said = payloadOf(CallAnnounced, event);
    const isOwn = said && event.stream === mediatedRunId(caller, project, said.conversation);
    if (isOwn && said.tool === tool && said.arguments === wanted) return said.conversation;
  }
  return undefined;
}
