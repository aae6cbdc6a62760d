import { combineLabels } from "@keelson/runs";
import type { Labels } from "@keelson/safety";
import type { StepPosition } from "./deps.js";

/** Follows a run's last event, and the labels of all that its model has read or written so far. */
export interface Trail {
  /** The position of the next step. */
  next(key: string): StepPosition;
  /** Moves on past an event. */
  pass(event: Labels & { readonly id: string }): void;
}

export function createTrail(startId: string, asked: Labels): Trail {
  let causeId = startId;
  let labels = combineLabels(asked, { origin: "agent", sensitivity: "public" });
  return {
    next: (key) => ({ key, causeId, labels }),
    pass(event) {
      causeId = event.id;
      labels = combineLabels(labels, event);
    },
  };
}
