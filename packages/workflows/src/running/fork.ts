import { combineLabels } from "@keelson/runs";
import type { Drive } from "./drive.js";
import { Failed, Stopped } from "./endings.js";
import type { Frame } from "./frame.js";
import { stoppable } from "./stoppable.js";

export interface Fork {
  readonly key: string;
  readonly count: number;
  readonly atOnce: number;
  /** The first branch to end in this way stops the others. */
  readonly endsWith: "won" | "failed";
  /** Whether the ids in a branch can be read after it. */
  readonly sharesResults: boolean;
  branch(at: number, frame: Frame): Promise<unknown>;
}

type End = { readonly value: unknown } | Failed | Stopped;

/** Returns once every branch has ended and cleaned up: how each did, and which of them decided. */
async function fork(
  drive: Drive,
  frame: Frame,
  { key, count, atOnce, endsWith, sharesResults, branch }: Fork,
) {
  const steps = stoppable(drive, frame, key);
  const ends: End[] = [];
  const frames: Pick<Frame, "results" | "trail">[] = [];
  const decides = (end: End | undefined) =>
    endsWith === "won" ? !(end instanceof Error) : end instanceof Failed;
  let next = 0;

  await drive.waits.sideBySide(Math.min(atOnce, count), async () => {
    while (next < count) {
      const at = next++;
      const own = { ...steps.frame, results: { ...frame.results }, trail: { ...frame.trail } };
      frames[at] = { trail: own.trail, results: sharesResults ? own.results : {} };
      ends[at] = await branch(at, own).then(
        (value) => ({ value }),
        (error) =>
          error instanceof Failed || error instanceof Stopped ? error : Promise.reject(error),
      );
      if (decides(ends[at])) await steps.stop({ reason: endsWith, branch: at });
    }
  });

  const decider = (await steps.why())?.branch ?? ends.findIndex(decides);
  const before = { ...frame.results };
  for (const { results, trail } of frames) {
    for (const [id, result] of Object.entries(results))
      if (result !== before[id]) frame.results[id] = result;
    frame.trail.labels = combineLabels(frame.trail.labels, trail.labels);
  }
  frame.trail.causeId = (frames.at(decider)?.trail ?? frame.trail).causeId;
  return { ends, decisive: ends[decider] };
}

export async function all(
  drive: Drive,
  frame: Frame,
  branches: Omit<Fork, "endsWith">,
): Promise<unknown[]> {
  if (branches.count === 0) return [];
  const { ends, decisive } = await fork(drive, frame, { ...branches, endsWith: "failed" });
  if (decisive) throw decisive;
  return ends.map((end) => {
    if (end instanceof Error) throw end;
    return end.value;
  });
}

export async function race(
  drive: Drive,
  frame: Frame,
  label: string,
  branches: Omit<Fork, "endsWith">,
): Promise<unknown> {
  const { ends, decisive } = await fork(drive, frame, { ...branches, endsWith: "won" });
  if (decisive && !(decisive instanceof Error)) return decisive.value;
  const failures = ends.filter((end) => end instanceof Failed);
  if (failures.length < ends.length) throw new Stopped();
  const each = failures.map(({ step, message }) => `${step}: ${message}`).join(" ");
  throw new Failed(label, `Every branch failed. ${each}`, {
    isFinal: failures.some(({ isFinal }) => isFinal),
  });
}
