import type { OutputOf } from "@keelson/runtime";
import { counted, excerpt, row } from "../terminal/layout.js";

type Account = OutputOf<"workflowRun">;
type Workflow = NonNullable<Account["workflow"]>;
type Step = Workflow["steps"][number];

const WIDTH = 100;
/** Of a long run, the steps that went well are counted, and all the others shown. */
const MAX_SHOWN = 40;

const wentWell = ({ outcome }: Step) => outcome === "done" || outcome === "verified";

export function workflowLines(
  { name, version, schedule, steps, notDone, result }: Workflow,
  hasAnswer: boolean,
): string[] {
  const hidden = new Set(steps.length > MAX_SHOWN ? steps.filter(wentWell).slice(0, -10) : []);
  return [
    row(
      "workflow",
      [name, version, schedule && `(schedule ${schedule})`].filter(Boolean).join(" "),
    ),
    ...(hidden.size > 0
      ? [row("done", `${counted({ steps: hidden.size })} more, which --json lists`)]
      : []),
    ...steps.filter((step) => !hidden.has(step)).flatMap(stepLines),
    ...notDone.map((step) => row("not done", step)),
    ...(hasAnswer || result == null
      ? []
      : [row("result", excerpt(JSON.stringify(result), WIDTH * 4))]),
  ];
}

function stepLines({ step, outcome, arguments: given = "", detail, hold }: Step): string[] {
  const advice =
    outcome === "unknown"
      ? `find out, and say with: keelson settle ${hold} done, or not-done`
      : `answer with: keelson approve ${hold}, or decline`;
  return [
    row(outcome.replace("_", " "), excerpt(`${step} ${given}`.trim(), WIDTH)),
    ...(outcome === "unknown"
      ? [row("", "it was started, and may or may not have taken effect")]
      : []),
    ...(detail ? [row("", excerpt(detail, WIDTH * 3))] : []),
    ...(hold ? [row("", advice)] : []),
  ];
}

/** That it completed, or what has to happen for it to go on. */
export function nextLines({ id, status, workflow }: Account): string[] {
  if (status === "completed")
    return [row("completed", counted({ steps: workflow?.spent.steps ?? 0 }))];
  if (!["waiting", "paused", "unfinished"].includes(status)) return [];
  const isAsking = workflow?.steps.some(({ hold }) => hold);
  return [
    ...(workflow?.until
      ? [row("waiting", `${isAsking ? "for a person, " : ""}until ${workflow.until}`)]
      : []),
    row(
      "next",
      `${status === "paused" ? "" : "it goes on in keelson serve or mcp, or here with: "}keelson workflow resume ${id}`,
    ),
  ];
}

const VERDICTS = { allow: "allowed", ask: "held", deny: "denied" };

export const predictionLines = (steps: OutputOf<"workflowSimulate">["steps"]) =>
  steps.flatMap(
    ({ step, depth, when, detail = "", dependsOn, verdict, explanation = "", problem }) => {
      const indent = "  ".repeat(depth);
      const notes = [
        verdict && `would be ${VERDICTS[verdict.verdict]}: ${explanation}`,
        verdict && dependsOn.length > 0 && `judged without what comes from ${dependsOn.join(", ")}`,
        problem && `would fail: ${problem}`,
      ];
      return [
        row(
          "predicted",
          indent + excerpt(`${when ? `${when}: ` : ""}${step} ${detail}`.trim(), WIDTH),
        ),
        ...notes.flatMap((note) => (note ? row("", `${indent}  ${excerpt(note, WIDTH * 3)}`) : [])),
      ];
    },
  );
