import { pause } from "@keelson/core-contracts";

export interface Stage {
  readonly name: string;
  /** The part of the whole budget by which it must have ended, from 0 to 1. */
  readonly endsBy: number;
  stop(): Promise<unknown>;
}

export interface Closed {
  /** The stages that failed, or were left behind to keep within the budget. */
  readonly unfinished: string[];
}

/** Stops each stage in order. One that hangs or throws never keeps a later one from running. */
export async function shutDown(stages: readonly Stage[], budgetMs: number): Promise<Closed> {
  const began = performance.now();
  const unfinished: string[] = [];

  for (const { name, endsBy, stop } of stages) {
    const allowed = Math.max(0, began + endsBy * budgetMs - performance.now());
    const stopped = stop().then(
      () => true,
      () => false,
    );
    if (!(await within(allowed, stopped))) unfinished.push(name);
  }
  return { unfinished };
}

/** Its result, or undefined if that takes longer. No timer is left. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const timer = new AbortController();
  return Promise.race([work, pause(ms, timer.signal)]).finally(() => timer.abort());
}
