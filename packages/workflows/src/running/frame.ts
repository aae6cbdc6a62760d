import { sha256 } from "@keelson/core-contracts";
import type { Labels } from "@keelson/safety";
import { toStepLabel } from "../definition/step.js";
import type { StepScope, StepVisit } from "../walker.js";

/** What happened inside a step, for the guards around it. */
export interface StepFlags {
  hasBegun: boolean;
  /** A call that must not be repeated may or may not have taken effect. */
  isUncertain: boolean;
  /** Something failed for good, though it may have been recovered from. */
  isFinal: boolean;
}

/** The state of one branch of a run. */
export interface Frame extends StepScope {
  /** The branch's last event, and the labels of all that it has read. */
  readonly trail: { causeId: string; labels: Labels };
  /** Aborts when no more steps are to begin. */
  readonly stopped: AbortSignal;
  /** Aborts when even a step under way is to end. */
  readonly interrupted: AbortSignal;
  readonly flags: readonly StepFlags[];
  /** The enclosing timeouts. Each is called before an unfinished step, with whether that is a call or a prompt. */
  readonly timeouts: readonly ((isWork: boolean) => Promise<void>)[];
  readonly cleansUp?: boolean;
}

export type RunVisit = StepVisit<Frame, Promise<unknown>>;

export const toLabel = ({ step, path }: RunVisit) => toStepLabel(step, path);

/** A step's key is its path and then its instance. A long instance is hashed, as a key has at most 200 characters. */
export const toStepKey = (path: string, { instance }: Frame) =>
  path + (instance.length > 60 ? `:${sha256(instance).slice(0, 24)}` : instance);

export function trackFlags(frame: Frame): [Frame, StepFlags] {
  const flags = { hasBegun: false, isUncertain: false, isFinal: false };
  return [{ ...frame, flags: [...frame.flags, flags] }, flags];
}

/** Sets a flag for every guard around the frame. */
export function setFlag(frame: Frame, name: keyof StepFlags): void {
  for (const flags of frame.flags) flags[name] = true;
}
