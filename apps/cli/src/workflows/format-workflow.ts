import type { OutputOf } from "@keelson/runtime";
import { formatCounts, formatRow, type Lines, truncate } from "../terminal/layout.js";

type RunReport = OutputOf<"workflowRun">;
type WorkflowReport = NonNullable<RunReport["workflow"]>;
type StepReport = WorkflowReport["steps"][number];

const WIDTH = 100;
/**
 * In a run with more steps than this, all but the last ten successful steps are only counted. Every
 * other step is shown.
 */
const MAX_SHOWN = 40;

const isSuccessful = ({ outcome }: StepReport) => outcome === "done" || outcome === "verified";

export function formatWorkflow(
  { name, version, schedule, steps, notDone, result }: WorkflowReport,
  hasAnswer: boolean,
): Lines {
  const hidden = new Set(steps.length > MAX_SHOWN ? steps.filter(isSuccessful).slice(0, -10) : []);
  return [
    formatRow(
      "workflow",
      [name, version, schedule && `(schedule ${schedule})`].filter(Boolean).join(" "),
    ),
    hidden.size > 0
      ? formatRow("done", `${formatCounts({ steps: hidden.size })} more, which --json lists`)
      : [],
    steps.filter((step) => !hidden.has(step)).map(formatStep),
    notDone.map((step) => formatRow("not done", step)),
    hasAnswer || result == null
      ? []
      : formatRow("result", truncate(JSON.stringify(result), WIDTH * 4)),
  ];
}

function formatStep({ step, outcome, arguments: given = "", detail, hold }: StepReport): Lines {
  const advice =
    outcome === "unknown"
      ? `find out, and say with: keelson settle ${hold} done, or not-done`
      : `answer with: keelson approve ${hold}, or decline`;
  return [
    formatRow(outcome.replace("_", " "), truncate(`${step} ${given}`.trim(), WIDTH)),
    outcome === "unknown"
      ? formatRow("", "it was started, and may or may not have taken effect")
      : [],
    detail ? formatRow("", truncate(detail, WIDTH * 3)) : [],
    hold ? formatRow("", advice) : [],
  ];
}

/** Says that the run has completed, or what must happen for it to continue. */
export function formatNextAction({ id, status, workflow }: RunReport): Lines {
  if (status === "completed")
    return formatRow("completed", formatCounts({ steps: workflow?.spent.steps ?? 0 }));
  if (!["waiting", "paused", "unfinished"].includes(status)) return [];
  const isAsking = workflow?.steps.some(({ hold }) => hold);
  return [
    workflow?.until
      ? formatRow("waiting", `${isAsking ? "for a person, " : ""}until ${workflow.until}`)
      : [],
    formatRow(
      "next",
      `${status === "paused" ? "" : "it goes on in keelson serve or mcp, or here with: "}keelson workflow resume ${id}`,
    ),
  ];
}

const VERDICTS = { allow: "allowed", ask: "held", deny: "denied" };

export const formatPrediction = (steps: OutputOf<"workflowSimulate">["steps"]) =>
  steps.map(({ step, depth, when, detail = "", dependsOn, verdict, explanation = "", problem }) => {
    const indent = "  ".repeat(depth);
    const notes = [
      verdict && `would be ${VERDICTS[verdict.verdict]}: ${explanation}`,
      verdict && dependsOn.length > 0 && `judged without what comes from ${dependsOn.join(", ")}`,
      problem && `would fail: ${problem}`,
    ];
    return [
      formatRow(
        "predicted",
        indent + truncate(`${when ? `${when}: ` : ""}${step} ${detail}`.trim(), WIDTH),
      ),
      notes.map((note) => (note ? formatRow("", `${indent}  ${truncate(note, WIDTH * 3)}`) : [])),
    ];
  });
