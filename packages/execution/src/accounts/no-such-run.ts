import { type Caller, isPermitted } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import { eventIdOf, type Journal } from "@keelson/event-store/internal";
import { executionFault } from "../faults.js";
import { recordedIdentity } from "../recorded/recording-ids.js";

/** The fault for an id that names no run of a caller's. Whoever may read runs back is told if it is a recording's own. */
export async function noSuchRun(journal: Journal, reader: Reader, caller: Caller, id: string) {
  if (!isPermitted(caller, "events:read") || caller.onBehalfOf)
    return executionFault("run_not_found", `You have no run with the id ${id}.`);

  const projects = await journal.projects(reader, caller.grant);
  const starts = projects.map((project) => eventIdOf(project, recordedIdentity(id, 1)));
  const runs = [...(await journal.find(reader, caller.grant, starts)).values()]
    .filter(({ payload }) => payload !== undefined)
    .map(({ stream, project }) => `${stream}, in project ${project}`);
  return executionFault(
    "run_not_found",
    runs.length > 0
      ? `${id} is the id that a recording came with. Give that of its run: ${runs.join("; ")}.`
      : `No run has the id ${id}. See: keelson runs list`,
  );
}
