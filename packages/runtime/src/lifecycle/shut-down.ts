import { pause } from "@keelson/core-contracts";

export interface ShutdownStage {
  readonly name: string;
  /** The share of the whole budget, from 0 to 1, by which the stage must have ended. */
  readonly endsBy: number;
  stop(): Promise<unknown>;
}

/** What `close` returns. */
export interface ShutdownResult {
  /** The stages that failed, or were left behind to keep within the budget. */
  readonly unfinished: string[];
}

/** Stops each stage in order. A stage that hangs or throws never keeps a later one from running. */
export async function shutDown(
  stages: readonly ShutdownStage[],
  budgetMs: number,
): Promise<ShutdownResult> {
  const began = performance.now();
  const unfinished: string[] = [];

  for (const { name, endsBy, stop } of stages) {
    const allowed = Math.max(0, began + endsBy * budgetMs - performance.now());
    const stopped = stop().then(
      () => true,
      () => false,
    );
    if (!(await waitAtMost(allowed, stopped))) unfinished.push(name);
  }
  return { unfinished };
}

/** Returns the work's result, or undefined after `ms`. No timer is left running. */
export function waitAtMost<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const timer = new AbortController();
  return Promise.race([work, pause(ms, timer.signal)]).finally(() => timer.abort());
}
