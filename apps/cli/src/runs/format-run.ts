import type { OutputOf } from "@keelson/runtime";
import { formatCounts, formatRow, type Lines, truncate } from "../terminal/layout.js";
import {
  formatNextAction,
  formatPrediction,
  formatWorkflow,
} from "../workflows/format-workflow.js";

type RunReport = OutputOf<"run">;
type ReportedCall = RunReport["calls"][number];

const WIDTH = 80;

const ENDINGS: Readonly<Record<RunReport["status"], string | undefined>> = {
  completed: undefined,
  turn_limit: "The model had not finished at the last turn. Raise --max-turns.",
  cut_off: "The model's reply was cut off, so none of its calls ran.",
  cancelled: "The run was cancelled.",
  failed: "The run failed.",
  unfinished: "The journal has no end for this run. It is still going, or its process died.",
  waiting: undefined,
  paused: "The run is paused.",
  predicted: "This is only a prediction. Nothing ran, and nothing is allowed by it.",
  mediated: undefined,
  redacted: "The run has been redacted.",
  withheld: "The rest of the run is above this caller's sensitivity ceiling.",
};

export function formatRun(account: RunReport): Lines {
  const { id, status, error, task, recalled, calls, answer, report, endUser, requests } = account;
  const { workflow, predicted = [], skills = [], macros = [], compactions } = account;
  const ending = error ?? ENDINGS[status];
  return [
    endUser === undefined ? [] : formatRow("for", endUser),
    task === undefined ? [] : formatRow("task", truncate(task, WIDTH)),
    recalled.map(({ text, origin }) =>
      formatRow("recalled", `${truncate(text, WIDTH - 20)} (origin: ${origin})`),
    ),
    workflow ? formatWorkflow(workflow, answer !== undefined) : calls.map(formatCall),
    formatPrediction(predicted),
    skills.map((skill) => formatRow("skill", skill)),
    [...new Set(macros)].map((name) =>
      formatRow(
        "macro",
        `${name} took ${formatCounts({ turns: macros.filter((one) => one === name).length })} in the model's place`,
      ),
    ),
    compactions ? formatRow("compacted", formatCounts({ times: compactions })) : [],
    answer === undefined ? [] : formatRow("answer", answer),
    formatRequests(requests),
    ending === undefined ? [] : formatRow("stopped", ending),
    report
      ? formatRow(
          report.verified ? "verified" : "claimed",
          `${report.outcome}${report.verifier ? `, by ${report.verifier}` : ""}`,
        )
      : [],
    workflow ? formatNextAction(account) : [],
    formatRow("run", id),
  ];
}

/** One line for each way in which requests were routed and ended. */
function formatRequests(requests: RunReport["requests"]): string[] {
  const told = requests.map(({ outcome, route, plan: { routes = [], skipped = [] } = {} }) => {
    const passed = [
      ...routes.slice(0, Math.max(routes.indexOf(route ?? ""), 0)).map((name) => `${name} failed`),
      ...skipped.flatMap((one) =>
        one.reason === "api" ? [] : `${one.route} skipped: ${one.reason}`,
      ),
    ];
    return `${outcome}${route ? ` at ${route}` : ""}${passed.length > 0 ? ` (${passed.join(", ")})` : ""}`;
  });
  return [...new Set(told)].map((way) =>
    formatRow("requests", `${told.filter((one) => one === way).length} ${way}`),
  );
}

function formatCall(call: ReportedCall): Lines {
  const label =
    call.verdict && { allow: "allowed", ask: "held", deny: "denied" }[call.verdict.verdict];
  const heading = formatRow(label ?? "call", truncate(`${call.tool} ${call.arguments}`, WIDTH));
  return [heading, formatCallDetails(call).map((detail) => formatRow("", detail))];
}

function formatCallDetails(call: ReportedCall): string[] {
  const { outcome, verdict, explanation, admission, hold, observed, reused, result = "" } = call;
  const isStopped = outcome === "refused" || (outcome === "not_run" && verdict?.verdict === "ask");
  const remedy = hold && verdict?.verdict === "ask" ? [`to allow it: keelson approve ${hold}`] : [];
  if (isStopped) return [truncate(`not run: ${explanation}`, WIDTH * 4), ...remedy];
  if (outcome === "not_run") return ["no result"];
  if (outcome === "unknown" && observed && verdict?.verdict !== "allow")
    return [`ONLY OBSERVED, so it was let through: ${explanation}`];
  if (outcome === "unknown") return ["started, but its outcome is unknown"];

  const lines = result.split("\n").filter((line) => line.trim() !== "");
  return [
    ...(verdict?.reason === "person_approved" ? ["approved by a person"] : []),
    ...(verdict && verdict.verdict !== "allow"
      ? [`${observed ? "ONLY OBSERVED, so it ran" : "let through in the client"}: ${explanation}`]
      : []),
    ...(reused ? ["answered from an earlier call"] : []),
    ...(admission?.outcome === "redact" ? ["credentials in the result were redacted"] : []),
    ...(outcome === "failed" ? ["the tool failed:"] : []),
    ...lines.slice(0, 3).map((line) => `│ ${truncate(line, WIDTH)}`),
    ...(lines.length > 3 ? [`… and ${lines.length - 3} more`] : []),
  ];
}
