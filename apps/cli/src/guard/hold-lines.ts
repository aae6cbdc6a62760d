import type { OutputOf } from "@keelson/runtime";
import {
  describeSource,
  explainVerdict,
  type Objection,
  objectionsIn,
  type Source,
  visible,
} from "@keelson/safety";
import { diffLines } from "diff";
import { row } from "../terminal/layout.js";

type Held = OutputOf<"held">;

const indented = (json: string) => JSON.stringify(JSON.parse(json), null, 2);

/** Nothing of the call is left out, since it is all of it that a person approves. */
export const callLine = (tool: string, args: string) =>
  row("call", visible(`${tool} ${indented(args)}`));

export function holdLines({
  id,
  kind,
  summary,
  run,
  status,
  project,
  actor,
  endUser,
  tool,
  arguments: args,
  folder,
  verdict,
  text,
}: Held): string[] {
  return [
    ...(tool === undefined
      ? []
      : [args === undefined ? row("result of", tool) : callLine(tool, args)]),
    ...(kind === "outcome" ? [row("because", summary)] : []),
    ...(verdict ? objectionsIn(verdict).flatMap(objectionLines) : []),
    ...(text === undefined ? [] : [row(kind === "question" ? "question" : "text", visible(text))]),
    row(
      "by",
      `${actor}${endUser ? ` for ${endUser}` : ""}, in project ${project}${folder ? ` (${folder})` : ""}`,
    ),
    row("run", run),
    row(status, id),
  ];
}

export function objectionLines({ source, change, ...objection }: Objection): string[] {
  const changes =
    change &&
    diffLines(indented(change.before), indented(change.after)).filter(
      ({ added, removed }) => added || removed,
    );
  return [
    row("because", visible(explainVerdict(objection))),
    ...[source, source?.earlier].flatMap((one, at) =>
      one ? sourceLines(at === 0 ? "source" : "before", { ...one, earlier: undefined }) : [],
    ),
    ...(changes ?? []).map(({ added, value }) =>
      row(added ? "now" : "was", visible(value.trimEnd())),
    ),
  ];
}

export function sourceLines(label: string, source: Source): string[] {
  const { quote, decoded } = source;
  const said = quote && `${quote.before}«${quote.match}»${quote.after}`.replace(/\s+/g, " ").trim();
  return [
    row(label, describeSource(source) + (decoded ? ", decoded" : "")),
    ...(said ? [row("", `│ ${visible(said)}`)] : []),
  ];
}

/** What a yes to each kind of hold means. */
export const QUESTIONS: Readonly<Record<Held["kind"], string>> = {
  call: "Allow it once?",
  result: "Let the model read it?",
  question: "Go on?",
  outcome: "Did it take effect?",
  memory: "Accept it?",
  promotion: "Give it a share of real runs?",
};
