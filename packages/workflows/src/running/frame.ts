import { sha256 } from "@keelson/core-contracts";
import type { Labels } from "@keelson/safety";
import type { Values } from "../definition/expression.js";

/** What happened inside a step, for the guards around it. */
export interface Tally {
  hasBegun: boolean;
  /** A call that must not be repeated may or may not have taken effect. */
  isUncertain: boolean;
  /** Something failed for good, though it may have been recovered from. */
  isFinal: boolean;
}

/** Where one branch of a run stands. */
export interface Frame {
  /** The results of earlier steps, by id. Steps in sequence share it. */
  readonly results: Values;
  /** Such as a loop's item, or the error that is being recovered from. */
  readonly locals: Values;
  /** The branch's last event, and the labels of all that it has read. */
  readonly trail: { causeId: string; labels: Labels };
  /** Tells apart the times that one step is taken: for each item, round and attempt. */
  readonly instance: string;
  /** Aborts when no more steps are to begin. */
  readonly stopped: AbortSignal;
  /** Aborts when even a step under way is to end. */
  readonly interrupted: AbortSignal;
  readonly tallies: readonly Tally[];
  /** Those around it. Each is told of every step that has yet to finish, and whether that is a call or a prompt. */
  readonly timeouts: readonly ((isWork: boolean) => Promise<void>)[];
  readonly cleansUp?: boolean;
}

export const valuesOf = ({ results, locals }: Frame): Values => ({ ...results, ...locals });

/** A step's place, and then its instance. An event's key has room for 200 characters. */
export const keyOf = (path: string, { instance }: Frame) =>
  path + (instance.length > 60 ? `:${sha256(instance).slice(0, 24)}` : instance);

export const within = (
  frame: Frame,
  instance: string | number | undefined,
  locals?: Values,
): Frame => ({
  ...frame,
  instance: instance === undefined ? frame.instance : `${frame.instance}:${instance}`,
  locals: { ...frame.locals, ...locals },
});

export function tallied(frame: Frame): [Frame, Tally] {
  const tally = { hasBegun: false, isUncertain: false, isFinal: false };
  return [{ ...frame, tallies: [...frame.tallies, tally] }, tally];
}

export function mark({ tallies }: Frame, what: keyof Tally): void {
  for (const tally of tallies) tally[what] = true;
}
