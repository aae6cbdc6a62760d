import { discardBatches } from "@keelson/event-store";

/**
 * Deletes what a runtime on this machine has kept for an end user because the store was busy: records of these
 * runs, runs that are not stored yet, and turns for memory.
 */
export async function discardSpooled(
  folder: string,
  { project, endUser }: { project: string; endUser: string },
  storedRuns: readonly string[],
): Promise<void> {
  const runs = new Set(storedRuns);
  await discardBatches(folder, ({ subject, root, labels }) => {
    const isTheirs = labels?.project === project && labels.endUser === endUser;
    if (isTheirs) runs.add(subject);
    return isTheirs || (root !== undefined && runs.has(subject));
  });
}
