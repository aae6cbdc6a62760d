import type { Caller } from "@keelson/core-contracts";
import { coreFault, isOwnActor, isPermitted } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import { deriveEventId, payloadOf } from "@keelson/event-store";
import { RunStarted } from "../events.js";
import { runFault } from "../faults.js";
import { toRecordedIdentity } from "../run.js";

/**
 * Returns a run's first event, or throws `run_not_found`. Without `events:read`, a caller reaches only
 * their own runs.
 */
export async function requireRunStart(
  journal: Journal,
  reader: Reader,
  caller: Caller,
  id: string,
) {
  const scope = { ...caller.grant, sensitivity: "secret" } as const;
  const first = { stream: id, types: [RunStarted.type], limit: 1 };
  const [start] = (await journal.query(reader, scope, first)).items;
  const started = payloadOf(RunStarted, start);
  const isReachable =
    start &&
    started &&
    (isOwnActor(caller, start.actor) || isPermitted(caller, "events:read")) &&
    (!caller.onBehalfOf || caller.onBehalfOf.endUser === started.endUser);
  if (isReachable) return start;
  throw await createNotFoundFault(journal, reader, caller, id);
}

/**
 * Refuses a caller who is limited to some domains or to one end user. A run repeats the memories that
 * it recalled, and its events cannot be filtered by either.
 */
export function requireUnnarrowed(caller: Caller): Caller {
  if (caller.grant.domains === "all" && !caller.onBehalfOf) return caller;
  throw coreFault(
    "scope_denied",
    "Reading runs back needs a key that is open to every domain and end user.",
  );
}

/** If the id is an imported recording's own, the fault names its run for a caller with `events:read`. */
export async function createNotFoundFault(
  journal: Journal,
  reader: Reader,
  caller: Caller,
  id: string,
) {
  if (!isPermitted(caller, "events:read") || caller.onBehalfOf)
    return runFault("run_not_found", `You have no run with the id ${id}.`);

  const projects = await journal.projects(reader, caller.grant);
  const starts = projects.map((project) => deriveEventId(project, toRecordedIdentity(id, 1)));
  const runs = [...(await journal.find(reader, caller.grant, starts)).values()]
    .filter(({ payload }) => payload !== undefined)
    .map(({ stream, project }) => `${stream}, in project ${project}`);
  return runFault(
    "run_not_found",
    runs.length > 0
      ? `${id} is the id that a recording came with. Give that of its run: ${runs.join("; ")}.`
      : `No run has the id ${id}. See: keelson runs list`,
  );
}
