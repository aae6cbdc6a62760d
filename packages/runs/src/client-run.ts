import type { Caller, Sensitivity } from "@keelson/core-contracts";
import { deriveId, FULL_GRANT, highestSensitivity } from "@keelson/core-contracts";
import { deriveEventId, payloadOf } from "@keelson/event-store";
import { RunStarted } from "./events.js";
import type { Run, RunStores } from "./run.js";
import { toMarkIdentity } from "./run.js";
import { FIRST_SIGNAL } from "./signals/halt.js";

/** A conversation that a client's own loop drives: through hooks, the MCP proxy, the gateway or the library. */
export interface ClientConversation {
  readonly caller: Caller;
  readonly project: string;
  /** The client's own id for the conversation. */
  readonly conversation: string;
}

/** The run in which a client's conversation is recorded. */
export interface ClientRun {
  readonly run: Run;
  /** False if nothing has been journaled for it yet. */
  readonly isStarted: boolean;
  /** The end user that it began with. */
  readonly endUser?: string;
  /** The highest sensitivity so far. It never goes down, since a model's replies repeat what it was told. */
  readonly sensitivity: Sensitivity;
  /** Whether anyone has ever paused or cancelled it. */
  readonly isSignalled: boolean;
}

const RAISED = ["private", "secret"] as const;

/**
 * The id of a conversation's run. It depends on the caller, so nobody can reach another's run by naming its
 * conversation. Each erasure of the run starts the next `generation`.
 */
export function toClientRunId(
  { caller, project, conversation }: ClientConversation,
  generation = 0,
) {
  const { entityId, onBehalfOf } = caller;
  const parts = [project, entityId, onBehalfOf?.endUser ?? "", conversation];
  return deriveId("run", ...parts, ...(generation > 0 ? [`${generation}`] : []));
}

/**
 * The run that a conversation is in now. Erasure finds a run by its start, so a conversation that goes on after its
 * run was erased gets a new run, which can be erased in turn.
 */
export async function findClientRun(
  { database, journal }: RunStores,
  client: ClientConversation,
): Promise<ClientRun> {
  const { caller, project } = client;
  for (let generation = 0; ; generation += 1) {
    const run = { id: toClientRunId(client, generation), project, actor: caller.entityId };
    const toId = (mark: string) => deriveEventId(project, toMarkIdentity(run, mark));
    const marks = await journal.find(
      database,
      FULL_GRANT,
      ["start", FIRST_SIGNAL, ...RAISED].map(toId),
    );
    const start = marks.get(toId("start"));
    if (start && start.payload === undefined) continue;
    return {
      run,
      endUser: payloadOf(RunStarted, start)?.endUser,
      isStarted: start !== undefined,
      sensitivity: highestSensitivity(
        "internal",
        ...RAISED.filter((level) => marks.has(toId(level))),
      ),
      isSignalled: marks.has(toId(FIRST_SIGNAL)),
    };
  }
}
