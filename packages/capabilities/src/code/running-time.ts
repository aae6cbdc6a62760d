import { readFile } from "node:fs/promises";

/** A longer gap between two readings means that this process was suspended, or starved. */
const MAX_GAP_MS = 1000;

/**
 * Returns a function to call several times a second, which says for how many milliseconds a child
 * process has been running. It leaves out the time that the child spent in the queue for a
 * processor, which only Linux reports.
 */
export function trackRunningTime(pid: number | undefined) {
  let [total, readAt, queuedBefore] = [0, performance.now(), 0];
  return async () => {
    const statistics = await readFile(`/proc/${pid}/schedstat`, "utf8").catch(() => "");
    const queued = Number(statistics.split(" ")[1]) / 1e6 || queuedBefore;
    const now = performance.now();
    total += Math.min(now - readAt - (queued - queuedBefore), MAX_GAP_MS);
    [readAt, queuedBefore] = [now, queued];
    return total;
  };
}
