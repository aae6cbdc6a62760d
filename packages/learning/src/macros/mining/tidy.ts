import { buildTextSchema, type Sensitivity } from "@keelson/core-contracts";
import { type ChatEngine, reason } from "@keelson/inference";
import { WorkflowName } from "@keelson/workflows";
import { z } from "zod";
import { describeStep } from "../describe.js";
import { createReadCheck } from "../following/macro-state.js";
import type { ReplayContext } from "../following/replay.js";
import type { MacroBody } from "../macro.js";
import { scoreRoutine } from "../validating/score-routine.js";
import type { MiningExample } from "./examples.js";

const TIDYING = {
  name: "tidying a macro",
  instructions:
    "Make one proposal. Name the macro for its purpose, in a few words joined by hyphens, and say in one sentence what it is for. Drop a step only if another makes it needless.",
  proposal: z.object({
    name: WorkflowName,
    summary: buildTextSchema(300),
    drop: z.array(z.int()).default([]).describe("The numbers of needless steps."),
  }),
};

interface TidyOptions {
  readonly model: ChatEngine;
  readonly sensitivity: Sensitivity;
  readonly heldOut: readonly MiningExample[];
  readonly replayContext: ReplayContext;
  readonly signal?: AbortSignal;
}

/** Has a model name a macro. The model may drop steps if replay is no worse without them, and can add none. */
export async function tidyMacro(
  body: MacroBody,
  { model, sensitivity, heldOut, replayContext, signal }: TidyOptions,
) {
  const isRead = createReadCheck(replayContext.policy);
  const text = body.steps
    .map((step, at) => `${at + 1}. ${describeStep(body.after, step, isRead)}`)
    .join("\n");
  const reasoned = await reason(model, {
    function: TIDYING,
    signal,
    objective: `Tidy the macro that follows a call of ${body.after}.`,
    context: [{ text, origin: "external", sensitivity }],
  });
  const [proposal] = reasoned.outcome === "proposed" ? reasoned.proposals : [];
  if (!proposal) return undefined;

  const named = { ...body, name: proposal.name, summary: proposal.summary.replace(/\s+/g, " ") };
  const steps = body.steps.filter((_, at) => !proposal.drop.includes(at + 1));
  if (steps.length === 0 || steps.length === body.steps.length) return named;
  const before = await scoreRoutine(body, heldOut, replayContext);
  const after = await scoreRoutine({ ...body, steps }, heldOut, replayContext);
  return after.gain >= before.gain ? { ...named, steps, savings: after.savings } : named;
}
