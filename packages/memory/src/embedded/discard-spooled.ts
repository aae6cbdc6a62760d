import { type Caller, resolveDefaultProject } from "@keelson/core-contracts";
import { discardBatches, toSpoolFolder } from "@keelson/event-store";
import { RunStarted } from "@keelson/runs";

/**
 * Deletes what a runtime has kept for an end user beside a SQLite file, because the store was busy: records of
 * these runs, runs that are not stored yet, and turns for memory.
 */
export async function discardSpooled(
  place: unknown,
  { project, endUser }: { project: string; endUser: string },
  storedRuns: readonly string[],
): Promise<void> {
  const folder = toSpoolFolder(place);
  if (!folder) return;
  const runs = new Set(storedRuns);
  await discardBatches(folder, ({ subject, root, task, events: [first] = [] }) => {
    const { caller } = (task ?? {}) as { caller?: Caller };
    if (caller)
      return caller.onBehalfOf?.endUser === endUser && resolveDefaultProject(caller) === project;
    const isStart = first?.type === RunStarted.type && first.project === project;
    if (isStart && RunStarted.payload.parse(first.payload).endUser === endUser) runs.add(subject);
    return root !== undefined && runs.has(subject);
  });
}
