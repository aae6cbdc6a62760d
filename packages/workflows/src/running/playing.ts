import type { WorkflowStep } from "../definition/step.js";
import type { Drive } from "./drive.js";
import type { Frame } from "./frame.js";

/** One step of a definition, and the ways to play those inside it. */
export interface Playing {
  readonly drive: Drive;
  readonly step: WorkflowStep;
  readonly path: string;
  readonly label: string;
  play(step: WorkflowStep, path: string, frame: Frame): Promise<unknown>;
  /** Plays one of its lists, and gives the last result. */
  inOrder(list: string, steps: readonly WorkflowStep[] | undefined, frame: Frame): Promise<unknown>;
}
