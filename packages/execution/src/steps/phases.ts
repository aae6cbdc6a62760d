import { draft, eventIdOf } from "@keelson/event-store/internal";
import { StepCommitted, StepFinished, StepIntended, StepProposed } from "../events.js";
import type { Outcome, Run, Step } from "./step.js";

export type Phase = "intent" | "proposal" | "commit" | "result";

export const envelopeOf = ({ id, project, actor }: Run) => ({
  project,
  actor,
  stream: id,
  correlationId: id,
});

export const phaseIdentity = (run: Run, key: string, phase: Phase) =>
  `${phase} of step ${key} in ${run.id}`;

/** A step's four events. Each has an identity, so journaling one twice is harmless. */
export function phasesOf<Proposal, Result>(
  run: Run,
  step: Pick<Step<Proposal, Result>, "kind" | "key" | "causeId" | "labels" | "proposal">,
) {
  const name = { key: step.key, kind: step.kind.kind };
  const id = (phase: Phase) => eventIdOf(run.project, phaseIdentity(run, step.key, phase));
  const envelope = (phase: Phase, causeId: string) => {
    return {
      ...envelopeOf(run),
      ...step.labels,
      identity: phaseIdentity(run, step.key, phase),
      causeId,
    };
  };

  return {
    id,
    intent: draft(StepIntended, name, envelope("intent", step.causeId)),
    proposal: draft(
      StepProposed,
      { ...name, proposal: step.proposal },
      envelope("proposal", id("intent")),
    ),
    commit: draft(StepCommitted, name, envelope("commit", id("proposal"))),
    result: (outcome: "done" | "refused", { result, labels }: Outcome<Result>) =>
      draft(
        StepFinished,
        { ...name, outcome, result },
        { ...envelope("result", id(outcome === "done" ? "commit" : "proposal")), ...labels },
      ),
  };
}
