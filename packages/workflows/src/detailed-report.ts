import type { Caller } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { RecallResult } from "@keelson/memory";
import type { RunState } from "@keelson/runs";
import { RecallStep, RunReport, readHalt, readRunReport } from "@keelson/runs";
import { z } from "zod";
import { getAction } from "./definition/step.js";
import type { Workflow } from "./definition/workflow.js";
import type { WorkflowDeps } from "./deps.js";
import { RunPredicted, WorkflowPinned } from "./events.js";
import { Prediction } from "./prediction.js";
import { toWorkflowState } from "./running/workflow-state.js";
import { buildWorkflowReport, WorkflowRunReport } from "./workflow-report.js";

/** A run's report, with what it recalled and, for a workflow or a plan, its steps. */
export const DetailedRunReport = RunReport.extend({
  recalled: z.array(RecallResult),
  workflow: WorkflowRunReport.optional().describe("For a workflow's run, or a plan's."),
  predicted: z.array(Prediction).optional().describe("For a plan that was only simulated."),
});
export type DetailedRunReport = z.infer<typeof DetailedRunReport>;

/** Reads a workflow's result as text, if it is a string or a step's output. */
const ResultText = z.union([
  z.string(),
  z.object({ text: z.string() }).transform(({ text }) => text),
]);

/** Reads a run's report from the journal, as far as the caller may see it. */
export async function readDetailedReport(
  deps: Pick<WorkflowDeps, "database" | "journal" | "memory">,
  caller: Caller,
  id: string,
): Promise<DetailedRunReport> {
  const { report, state } = await readRunReport(deps, caller, id);
  const hits = [...state.steps.values()].flatMap(({ kind, finished }) =>
    kind === RecallStep.kind && finished ? RecallStep.result.parse(finished.result).hits : [],
  );
  const detailed = {
    ...report,
    recalled: (await deps.memory?.read(caller, hits)) ?? [],
    predicted: state.events.flatMap((event) => payloadOf(RunPredicted, event) ?? [])[0]?.steps,
  };

  const workflow = toWorkflowState(state);
  if (!workflow) return detailed;
  const isPaused = (await readHalt(deps.journal, deps.database, report)) === "paused";
  const whileOpen = isPaused ? "paused" : workflow.suspended ? "waiting" : "unfinished";
  return {
    ...detailed,
    status: report.status === "unfinished" ? whileOpen : report.status,
    answer: ResultText.safeParse(state.finished?.result).data,
    workflow: buildWorkflowReport(workflow, state.finished),
  };
}

/** Finds the workflow that chose a run's calls, if one did. `plan` lists its steps if a model wrote it. */
export function findLeadingWorkflow({
  events,
  started,
}: RunState): { name: string; plan?: string[] } | undefined {
  const pinned = events.find(({ type }) => type === WorkflowPinned.type);
  const workflow = payloadOf(WorkflowPinned, pinned)?.definition as Workflow | undefined;
  if (!workflow || started?.model === undefined) return workflow && { name: workflow.name };
  const plan = workflow.steps.map((step) =>
    step.steps
      ? `for each: ${step.steps.map((one) => one.call ?? getAction(one)).join(", ")}`
      : (step.call ?? step.prompt ?? getAction(step)),
  );
  return { name: workflow.name, plan };
}
