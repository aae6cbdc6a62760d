import { cutTo, toIso } from "@keelson/core-contracts";
import type { StepRecord } from "@keelson/runs";
import { joinResultTexts, PromptStep, ToolStep } from "@keelson/runs";
import { z } from "zod";
import {
  actionOf,
  everyStep,
  labelOf,
  listsIn,
  pathTo,
  ROOT,
  type WorkflowStep,
} from "./definition/step.js";
import { whyNot } from "./running/person-steps.js";
import type { Projection } from "./running/projection.js";
import {
  ApprovalStep,
  BranchStep,
  ItemsStep,
  SettleStep,
  VerifyStep,
} from "./running/step-kinds.js";

const StepAccount = z.object({
  key: z.string().describe("Its place in the definition, and then its item or attempt."),
  step: z.string(),
  outcome: z
    .enum(["verified", "done", "rejected", "failed", "refused", "waiting", "not_run", "unknown"])
    .describe(
      "One that its verifier rejected did run. One that is unknown was started, and may have taken effect.",
    ),
  arguments: z.string().optional(),
  detail: z.string().optional().describe("Why it did not succeed."),
  hold: z.string().optional().describe("What a person has to answer for it to go on."),
});
type StepAccount = z.infer<typeof StepAccount>;

export const WorkflowAccount = z.object({
  name: z.string(),
  version: z.string().optional().describe("If it was installed."),
  schedule: z.string().optional(),
  steps: z
    .array(StepAccount)
    .describe("Each call, prompt, approval and verification, in the order in which they began."),
  notDone: z.array(z.string()).describe("Unless it completed: the steps that were never reached."),
  until: z.iso
    .datetime()
    .optional()
    .describe("When a suspended run is next taken up, unless an answer comes first."),
  spent: z.object({ steps: z.int(), tokens: z.int(), seconds: z.number() }),
  result: z.unknown().optional(),
});
export type WorkflowAccount = z.infer<typeof WorkflowAccount>;

const pathOf = (key: string) => key.replace(/[:/].*/, "");

/** What was done, and what was not. */
export function accountOf(
  state: Projection,
  ending: { status: string; result?: unknown } | undefined,
): WorkflowAccount {
  const { workflow, installed, started, suspended, spent } = state;
  const defined = new Map(everyStep(workflow));
  const steps = new Map<string, StepAccount>();
  for (const [key, recorded] of state.steps) {
    let owner = key.replace(/\/.*/, "");
    // A call that a person had made again is verified under its first key.
    for (
      let again = 2, first = owner;
      recorded.kind === VerifyStep.kind && steps.has(`${first}:a${again}`);
      again += 1
    )
      owner = `${first}:a${again}`;
    const step = defined.get(pathOf(key));
    const hold = !ending && !recorded.finished ? state.awaited.get(key) : undefined;
    const told = step && toldOf(recorded, hold);
    if (told)
      steps.set(owner, {
        outcome: "not_run",
        ...steps.get(owner),
        key: owner,
        step: labelOf(step, pathOf(key)),
        ...told,
        hold,
      });
  }
  return {
    name: workflow.name,
    version: installed?.version,
    schedule: started.schedule,
    steps: [...steps.values()],
    notDone: ending?.status === "completed" ? [] : neverReached(state),
    until: !ending && suspended?.until ? toIso(suspended.until) : undefined,
    spent: { steps: spent.steps, tokens: spent.tokens, seconds: spent.ms / 1000 },
    result: ending?.result,
  };
}

function toldOf(
  { kind, isCommitted, finished, proposal }: StepRecord,
  hold: string | undefined,
): Partial<StepAccount> | undefined {
  const result = finished?.result;
  const failure = (outcome: "failed" | "refused", text: string) => ({
    outcome,
    detail: cutTo(text, 500),
  });
  switch (kind) {
    case ToolStep.kind: {
      const { arguments: given } = ToolStep.proposal.parse(proposal);
      if (!finished)
        return {
          arguments: given,
          outcome: isCommitted ? "unknown" : hold ? "waiting" : "not_run",
        };
      const output = ToolStep.result.parse(result);
      const failed =
        output.isError &&
        failure(finished.outcome === "done" ? "failed" : "refused", joinResultTexts(output));
      return { arguments: given, ...(failed || { outcome: "done" }) };
    }
    case PromptStep.kind: {
      const reply = finished && PromptStep.result.parse(result);
      return reply?.isError
        ? failure("failed", reply.text)
        : { outcome: reply ? "done" : "not_run" };
    }
    case ApprovalStep.kind: {
      const answer = finished && ApprovalStep.result.parse(result).answer;
      if (!answer) return { outcome: hold ? "waiting" : "not_run" };
      return answer === "approved" ? { outcome: "done" } : failure("refused", whyNot(answer));
    }
    case SettleStep.kind: {
      const answer = finished && SettleStep.result.parse(result).answer;
      if (answer !== "done" && answer !== "not_done") return {};
      return { outcome: answer === "done" ? "done" : "not_run", detail: "A person settled it." };
    }
    case VerifyStep.kind: {
      const verdict = finished && VerifyStep.result.parse(result);
      if (!verdict) return undefined;
      return verdict.accepted
        ? { outcome: "verified" }
        : {
            outcome: "rejected",
            detail: verdict.problem ?? `${VerifyStep.proposal.parse(proposal).that} is not true.`,
          };
    }
    default:
      return hold ? {} : undefined;
  }
}

/** The steps of the main line that have no event. Those in a branch that was not taken were never due. */
function neverReached({ workflow, steps: recorded }: Projection): string[] {
  const byPath = new Map<string, [string, StepRecord][]>();
  for (const entry of recorded)
    byPath
      .set(pathOf(entry[0]), byPath.get(pathOf(entry[0])) ?? [])
      .get(pathOf(entry[0]))
      ?.push(entry);
  const resultsAt = (path: string, kind: string) =>
    (byPath.get(path) ?? []).flatMap(([key, one]) =>
      one.kind === kind && one.finished ? { key, result: one.finished.result } : [],
    );

  function below(step: WorkflowStep, path: string): string[] {
    const label = labelOf(step, path);
    if (["call", "prompt", "approval"].includes(actionOf(step)))
      return byPath.get(path)?.some(([key]) => !key.includes("/")) ? [] : [label];

    const taken = resultsAt(path, BranchStep.kind).map(
      ({ result }) => BranchStep.result.parse(result).taken,
    );
    const loops = resultsAt(path, ItemsStep.kind);
    const count = loops.reduce((sum, { result }) => sum + ItemsStep.result.parse(result).count, 0);
    if (loops.length > 0 && count === 0) return [];
    const left =
      loops.length > 0
        ? count -
          itemsBegun(
            recorded,
            path,
            loops.map(({ key }) => key),
          )
        : 0;
    const lists = listsIn(step).filter(([name]) =>
      name === "then" || name === "else"
        ? taken.length === 0 || taken.includes(name)
        : ["steps", "parallel", "race"].includes(name),
    );
    return [
      ...(left > 0 ? [`${label}, for ${left} of ${count} items`] : []),
      ...lists.flatMap(([name, steps]) =>
        steps.flatMap((one, at) => below(one, pathTo(path, name, at))),
      ),
    ];
  }
  return below(workflow, ROOT);
}

/** An item's steps have its loop's instance, and then its number. */
function itemsBegun(recorded: Projection["steps"], path: string, loops: readonly string[]): number {
  const depth = (key: string) => key.split(":").length;
  const instances = new Map(loops.map((key) => [key.slice(path.length), depth(key)]));
  const items = new Set<string>();
  for (const key of recorded.keys()) {
    const parts = key.startsWith(`${path}.`) ? key.replace(/\/.*/, "").split(":") : [];
    for (const length of new Set(instances.values())) {
      const loop = ["", ...parts.slice(1, length)].join(":");
      if (instances.has(loop) && /^\d+$/.test(parts[length] ?? ""))
        items.add(`${loop} ${parts[length]}`);
    }
  }
  return items.size;
}
