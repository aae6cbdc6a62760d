/** Every point at which a crash leaves a run in a different state. Each comes just after the thing that it names. */
export const FAULT_POINTS = [
  "run.created",
  "run.taken_up",
  "step.proposed",
  "step.judged",
  "step.committed",
  "step.performed",
  "step.finished",
  "steps.stopped",
  "hold.opened",
  "run.suspended",
  "run.played",
  "run.finished",
] as const;

/** For tests that kill the process there. `key` is the step's, where there is one. */
export type AtFaultPoint = (point: (typeof FAULT_POINTS)[number], key?: string) => void;
