import { localDay, toIso } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { excerpt, moreLines, table } from "../terminal/layout.js";

export type Item = OutputOf<"list">["items"][number];
type Related = NonNullable<Item["outdated"]>;

const WAITS: Readonly<Record<NonNullable<Item["waiting"]>, string>> = {
  proposed: "its writer may only propose",
  project_update: "it changes the project's goal or state",
  changes_trusted: "it changes what you said or accepted",
  conflicts_with_trusted: "it seems to contradict what you said or accepted",
  sensitive_domain: "its subject is sensitive",
  consolidation: "it would stand for several that say the same",
};

const mention = ({ id, origin, status, text }: Related) =>
  `${text === undefined ? "" : `"${excerpt(text, 200)}" `}(${[origin, status === "active" ? [] : status, id].flat().join(", ")})`;

/** The bar marks every stored line, so that none can pass for a heading with another origin. */
const barred = (text: string) => text.split("\n").map((row) => `   │ ${row}`.trimEnd());

export function itemLines(item: Item, lead = ""): string[] {
  const { id, kind, type, origin, time, ref, line, speaker, role, text, status, rationale } = item;
  const { waiting, outdated, conflicts = [], replaces = [], validUntil } = item;
  const named = ref && (line ? `${ref}:${line}` : excerpt(item.title ?? ref, 30));
  const place = type ?? named ?? kind;
  const level = item.sensitivity === "internal" ? undefined : item.sensitivity;
  const heading = [
    place,
    speaker ?? item.saidBy?.name ?? role,
    origin,
    status !== "active" && status,
    item.confidence !== undefined && `confidence ${item.confidence}`,
    level,
    item.domain,
    localDay(time),
    id,
  ];
  const marks = [
    ...(waiting ? [`waits in project ${item.project}, because ${WAITS[waiting]}`] : []),
    ...replaces.map((other) => `would replace ${mention(other)}`),
    ...conflicts.map((other) => `conflicts with ${mention(other)}`),
    ...(outdated
      ? [
          `outdated: ${outdated.status === "active" ? `see ${mention(outdated)}` : `${outdated.id} is ${outdated.status}`}`,
        ]
      : []),
    ...(type && Date.parse(time) > Date.now() ? ["does not hold yet"] : []),
    ...(validUntil && !outdated ? [`holds until ${localDay(validUntil)}`] : []),
  ];
  return [
    lead + heading.filter(Boolean).join(" · ").replaceAll("\n", " "),
    ...barred(rationale ? `${text}\nBecause: ${rationale}` : text),
    ...marks.map((mark) => `   ! ${mark}`),
  ];
}

export const numbered = (items: readonly Item[]) =>
  items.flatMap((item, at) => [...(at > 0 ? [""] : []), ...itemLines(item, `${at + 1}. `)]);

export function pageLines(
  { items = [], cursor }: { items?: Item[]; cursor?: string | null },
  project: string,
) {
  if (items.length === 0) return [`Project ${project} has none.`];
  return [...numbered(items), ...moreLines(cursor)];
}

export function recallLines({ results, note, people = [], trace }: OutputOf<"recall">): string[] {
  const { stages, unmatched = [], corrected = {}, periods = [] } = trace;
  const ran = (name: string) =>
    stages.some(({ stage, status }) => stage === name && status === "ran");
  const method = [
    `Searched by ${ran("vectors") ? "words and meaning" : "words"}.`,
    ...periods.map(
      ({ text, from, to }) =>
        `"${text}" is ${localDay(from)} to ${localDay(toIso(Date.parse(to) - 1))}.`,
    ),
    ...people.flatMap(({ as, name }) => (as === name ? [] : `Took "${as}" for ${name}.`)),
    ...Object.entries(corrected).map(([word, term]) => `Took "${word}" for "${term}…".`),
    ...(unmatched.length > 0 ? [`No result has: ${unmatched.join(", ")}.`] : []),
    ...stages.flatMap(({ stage, note }) => (stage !== "full_text" && note) || []),
    "More: keelson trace",
  ];
  return [
    ...(note ? [`${note} For the others: keelson projects`] : [...numbered(results), ""]),
    method.join(" "),
  ];
}

export function explanationLines(explanation: OutputOf<"explain">): string[] {
  const { id, status, writtenBy, item, history, sources, supersedes, citedBy } = explanation;
  if (!item) return [`${id} is ${status}. To bring it back: keelson undo ${id}`];
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? ["", heading, ...lines] : [];
  const revisions = history.map(({ revision, time, action, actor, origin, text, reason }) => [
    ...[`${revision}`, localDay(time), action, actor, origin],
    [text && `"${excerpt(text, 100)}"`, reason && `(${excerpt(reason, 100)})`]
      .filter(Boolean)
      .join(" "),
  ]);
  const witnesses = explanation.witnesses.map(({ time, actor, origin, run, counts }) => [
    ...[localDay(time), actor, origin],
    counts ? (run ?? "") : "not independent",
  ]);
  return [
    ...itemLines(item),
    `Written by ${writtenBy} in project ${item.project}${item.conversation ? `, in conversation ${item.conversation}` : ""}.`,
    ...section("History:", table(revisions, "  ")),
    ...section("Borne out by:", witnesses.length > 1 ? table(witnesses, "  ") : []),
    ...section("Rests on:", numbered(sources)),
    ...section(
      "Replaced:",
      supersedes.map((other) => `  ${mention(other)}`),
    ),
    ...section(
      "Cited by:",
      citedBy.map((other) => `  ${mention(other)}`),
    ),
  ];
}
