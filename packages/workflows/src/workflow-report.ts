import { cutText, toIso } from "@keelson/core-contracts";
import type { StepRecord } from "@keelson/runs";
import { joinResultTexts, PromptStep, ToolStep } from "@keelson/runs";
import { z } from "zod";
import {
  ACTION_LISTS,
  getAction,
  getStepList,
  listAllSteps,
  ROOT,
  toChildPath,
  toStepLabel,
  type WorkflowStep,
} from "./definition/step.js";
import { explainNoApproval } from "./running/person-steps.js";
import {
  ApprovalStep,
  BranchStep,
  ItemsStep,
  SettleStep,
  VerifyStep,
} from "./running/step-kinds.js";
import type { WorkflowState } from "./running/workflow-state.js";

const WorkflowStepReport = z.object({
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
type WorkflowStepReport = z.infer<typeof WorkflowStepReport>;

export const WorkflowRunReport = z.object({
  name: z.string(),
  version: z.string().optional().describe("If it was installed."),
  schedule: z.string().optional(),
  steps: z
    .array(WorkflowStepReport)
    .describe("Each call, prompt, approval and verification, in the order in which they began."),
  notDone: z.array(z.string()).describe("Unless it completed: the steps that were never reached."),
  until: z.iso
    .datetime()
    .optional()
    .describe("When a suspended run is next taken up, unless an answer comes first."),
  spent: z.object({ steps: z.int(), tokens: z.int(), seconds: z.number() }),
  result: z.unknown().optional(),
});
export type WorkflowRunReport = z.infer<typeof WorkflowRunReport>;

const toStepPath = (key: string) => key.replace(/[:/].*/, "");

/** Reports what a workflow's run did, and what it left undone. */
export function buildWorkflowReport(
  state: WorkflowState,
  ending: { status: string; result?: unknown } | undefined,
): WorkflowRunReport {
  const { workflow, installed, started, suspended, spent } = state;
  const defined = new Map(listAllSteps(workflow));
  const steps = new Map<string, WorkflowStepReport>();
  for (const [key, recorded] of state.steps) {
    let owner = key.replace(/\/.*/, "");
    // When a person had a call made again, its verification still has the first attempt's key.
    for (
      let again = 2, first = owner;
      recorded.kind === VerifyStep.kind && steps.has(`${first}:a${again}`);
      again += 1
    )
      owner = `${first}:a${again}`;
    const step = defined.get(toStepPath(key));
    const hold = !ending && !recorded.finished ? state.awaited.get(key) : undefined;
    const described = step && describeStepRecord(recorded, hold);
    if (described)
      steps.set(owner, {
        outcome: "not_run",
        ...steps.get(owner),
        key: owner,
        step: toStepLabel(step, toStepPath(key)),
        ...described,
        hold,
      });
  }
  return {
    name: workflow.name,
    version: installed?.version,
    schedule: started.schedule,
    steps: [...steps.values()],
    notDone: ending?.status === "completed" ? [] : listUnreachedSteps(state),
    until: !ending && suspended?.until ? toIso(suspended.until) : undefined,
    spent: { steps: spent.steps, tokens: spent.tokens, seconds: spent.ms / 1000 },
    result: ending?.result,
  };
}

function describeStepRecord(
  { kind, isCommitted, finished, proposal }: StepRecord,
  hold: string | undefined,
): Partial<WorkflowStepReport> | undefined {
  const result = finished?.result;
  const failure = (outcome: "failed" | "refused", text: string) => ({
    outcome,
    detail: cutText(text, 500),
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
      return answer === "approved"
        ? { outcome: "done" }
        : failure("refused", explainNoApproval(answer));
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

/** Lists the steps that never began, apart from guards' steps and branches that were not taken. */
function listUnreachedSteps({ workflow, steps: recorded }: WorkflowState): string[] {
  const byPath = new Map<string, [string, StepRecord][]>();
  for (const entry of recorded) {
    const path = toStepPath(entry[0]);
    byPath
      .set(path, byPath.get(path) ?? [])
      .get(path)
      ?.push(entry);
  }
  const listResults = (path: string, kind: string) =>
    (byPath.get(path) ?? []).flatMap(([key, one]) =>
      one.kind === kind && one.finished ? { key, result: one.finished.result } : [],
    );

  function listUnreached(step: WorkflowStep, path: string): string[] {
    const label = toStepLabel(step, path);
    if (["call", "prompt", "approval"].includes(getAction(step)))
      return byPath.get(path)?.some(([key]) => !key.includes("/")) ? [] : [label];

    const taken = listResults(path, BranchStep.kind).map(
      ({ result }) => BranchStep.result.parse(result).taken,
    );
    const loops = listResults(path, ItemsStep.kind);
    const count = loops.reduce((sum, { result }) => sum + ItemsStep.result.parse(result).count, 0);
    if (loops.length > 0 && count === 0) return [];
    const keys = loops.map(({ key }) => key);
    const left = keys.length > 0 ? count - countStartedItems(recorded, path, keys) : 0;
    const lists = ACTION_LISTS.filter(
      (name) => (name !== "then" && name !== "else") || taken.length === 0 || taken.includes(name),
    );
    return [
      ...(left > 0 ? [`${label}, for ${left} of ${count} items`] : []),
      ...lists.flatMap((name) =>
        getStepList(step, name).flatMap((one, at) =>
          listUnreached(one, toChildPath(path, name, at)),
        ),
      ),
    ];
  }
  return listUnreached(workflow, ROOT);
}

/** Counts by step keys, in which an item's number follows its loop's instance: `w.2.1:3` is item 3 of `w.2`. */
function countStartedItems(
  recorded: WorkflowState["steps"],
  path: string,
  loops: readonly string[],
): number {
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
