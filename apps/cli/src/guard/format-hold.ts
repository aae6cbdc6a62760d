import type { OutputOf } from "@keelson/runtime";
import {
  describeSource,
  escapeInvisible,
  explainVerdict,
  listObjections,
  type Objection,
  type Source,
} from "@keelson/safety";
import { diffLines } from "diff";
import { formatRow, type Lines } from "../terminal/layout.js";

type HoldView = OutputOf<"held">;

const indentJson = (json: string) => JSON.stringify(JSON.parse(json), null, 2);

/** Shows a call in full, never truncated, since a person approves the whole of it. */
export const formatHeldCall = (tool: string, args: string) =>
  formatRow("call", escapeInvisible(`${tool} ${indentJson(args)}`));

export function formatHold(hold: HoldView): Lines {
  const { id, kind, summary, run, status, project, actor, endUser, folder } = hold;
  const { tool, arguments: args, verdict, text } = hold;
  return [
    tool === undefined
      ? []
      : args === undefined
        ? formatRow("result of", tool)
        : formatHeldCall(tool, args),
    kind === "outcome" ? formatRow("because", summary) : [],
    verdict ? listObjections(verdict).map(formatObjection) : [],
    text === undefined
      ? []
      : formatRow(kind === "question" ? "question" : "text", escapeInvisible(text)),
    formatRow(
      "by",
      `${actor}${endUser ? ` for ${endUser}` : ""}, in project ${project}${folder ? ` (${folder})` : ""}`,
    ),
    formatRow("run", run),
    formatRow(status, id),
  ];
}

/** Says what each answer beyond a plain yes would allow, under the name by which it is given. */
export const formatOffers = (offers: HoldView["offers"], prefix = "") =>
  Object.entries(offers ?? {}).flatMap(([answer, allowed]) =>
    allowed ? `${prefix}${answer} allows ${escapeInvisible(allowed)}.` : [],
  );

/** The answers that a held call can be given at a terminal, other than no. */
export const listChoices = (offers: HoldView["offers"]) =>
  `[y]es, ${offers?.conversation ? "[c]onversation, " : ""}[a]lways`;

export function formatObjection({ source, change, ...objection }: Objection): string[] {
  const changes =
    change &&
    diffLines(indentJson(change.before), indentJson(change.after)).filter(
      ({ added, removed }) => added || removed,
    );
  return [
    formatRow("because", escapeInvisible(explainVerdict(objection))),
    ...[source, source?.earlier].flatMap((one, at) =>
      one ? formatSource(at === 0 ? "source" : "before", { ...one, earlier: undefined }) : [],
    ),
    ...(changes ?? []).map(({ added, value }) =>
      formatRow(added ? "now" : "was", escapeInvisible(value.trimEnd())),
    ),
  ];
}

export function formatSource(label: string, source: Source): string[] {
  const { quote, decoded } = source;
  const said = quote && `${quote.before}«${quote.match}»${quote.after}`.replace(/\s+/g, " ").trim();
  return [
    formatRow(label, describeSource(source) + (decoded ? ", decoded" : "")),
    ...(said ? [formatRow("", `│ ${escapeInvisible(said)}`)] : []),
  ];
}

/** The yes-or-no question that a person is asked for each kind of hold. */
export const QUESTIONS: Readonly<Record<HoldView["kind"], string>> = {
  call: "Allow it once?",
  result: "Let the model read it?",
  question: "Go on?",
  outcome: "Did it take effect?",
  memory: "Accept it?",
  promotion: "Give it a share of real runs?",
};
