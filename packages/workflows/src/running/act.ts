import { millisecondsOf } from "../definition/duration.js";
import { isTrue } from "../definition/expression.js";
import { actionOf, MAX_ITEMS, pathTo, ROOT, type WorkflowStep } from "../definition/step.js";
import { bare, fill, fillText, itemsOf } from "../definition/template.js";
import { callStep } from "./call-step.js";
import { Failed } from "./endings.js";
import { all, race } from "./fork.js";
import { type Frame, keyOf, valuesOf, within } from "./frame.js";
import { promptStep, repairedArguments } from "./model-steps.js";
import { askApproval } from "./person-steps.js";
import type { Playing } from "./playing.js";
import { BranchStep, ItemsStep } from "./step-kinds.js";
import { takeStep } from "./take-step.js";
import { sleep } from "./timers.js";

/** What a step does, without its guards. With `failed`, a model is to put that right. */
export async function act(playing: Playing, frame: Frame, failed?: Failed): Promise<unknown> {
  const { drive, step, path, label, inOrder } = playing;
  const key = keyOf(path, frame);
  const values = valuesOf(frame);

  switch (actionOf(step)) {
    case "call": {
      const name = `${step.call}`;
      const given = failed
        ? await repairedArguments(drive, frame, `${key}/repair`, failed, {
            name,
            written: step.with,
          })
        : JSON.stringify(fill(step.with ?? {}, values));
      return callStep(drive, frame, key, label, { name, arguments: given });
    }
    case "prompt":
      return promptStep(drive, frame, key, label, {
        prompt: fillText(`${step.prompt}`, values),
        data: fill(step.with, values),
        problem: failed?.message,
      });
    case "approval":
      return askApproval(drive, frame, key, label, fillText(`${step.approval}`, values));
    case "sleep":
      return sleep(drive, frame, key, millisecondsOf(step.sleep)).then(() => null);
    case "parallel":
      return all(drive, frame, branchesOf(playing, key, "parallel"));
    case "race":
      return race(drive, frame, label, branchesOf(playing, key, "race"));
    case "forEach":
      return forEach(playing, frame, key);
    case "repeat":
      return repeat(playing, frame);
    case "if": {
      const taken = isTrue(bare(`${step.if}`), values) ? "then" : "else";
      const perform = async () => ({ result: { taken } as const });
      await takeStep(drive, frame, {
        key,
        kind: BranchStep,
        proposal: { if: `${step.if}` },
        idempotent: true,
        perform,
      });
      return inOrder(taken, step[taken], frame);
    }
    case "steps": {
      const last = await inOrder("steps", step.steps, frame);
      const { result } = drive.state.workflow;
      return path === ROOT && result !== undefined ? fill(result, valuesOf(frame)) : last;
    }
  }
}

function branchesOf({ step, path, play }: Playing, key: string, list: "parallel" | "race") {
  const steps = step[list] ?? [];
  const branch = (at: number, frame: Frame) =>
    play(steps[at] as WorkflowStep, pathTo(path, list, at), frame);
  return { key, count: steps.length, atOnce: steps.length, sharesResults: true, branch };
}

async function forEach({ drive, step, label, inOrder }: Playing, frame: Frame, key: string) {
  const { forEach: given, as = "item", concurrency = 1 } = step;
  const items = itemsOf(given, valuesOf(frame));
  if (!Array.isArray(items))
    throw new Failed(
      label,
      `forEach needs a list, and ${given} gave ${JSON.stringify(items).slice(0, 80)}.`,
    );
  if (items.length > MAX_ITEMS)
    throw new Failed(label, `forEach takes at most 10,000 items, and was given ${items.length}.`);

  const count = items.length;
  await takeStep(drive, frame, {
    key,
    kind: ItemsStep,
    proposal: {},
    idempotent: true,
    perform: async () => ({ result: { count } }),
  });
  const branch = (index: number, own: Frame) =>
    inOrder("steps", step.steps, within(own, index + 1, { index, [as]: items[index] }));
  return all(drive, frame, { key, count, atOnce: concurrency, sharesResults: false, branch });
}

async function repeat({ step, label, inOrder }: Playing, frame: Frame) {
  const { repeat: most = 1, until } = step;
  let last: unknown;
  for (let index = 0; index < most; index += 1) {
    const round = within(frame, index + 1, { index });
    last = await inOrder("steps", step.steps, round);
    if (until && isTrue(bare(until), valuesOf(round))) return last;
  }
  if (until) throw new Failed(label, `${until} was still not true after ${most} rounds.`);
  return last;
}
