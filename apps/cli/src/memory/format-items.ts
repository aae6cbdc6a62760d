import { toIso, toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { formatCursorHint, formatTable, type Lines, truncate } from "../terminal/layout.js";

export type MemoryItem = OutputOf<"list">["items"][number];
type RelatedItem = NonNullable<MemoryItem["outdated"]>;

const WAIT_REASONS: Readonly<Record<NonNullable<MemoryItem["waiting"]>, string>> = {
  proposed: "its writer may only propose",
  project_update: "it changes the project's goal or state",
  changes_trusted: "it changes what you said or accepted",
  conflicts_with_trusted: "it seems to contradict what you said or accepted",
  sensitive_domain: "its subject is sensitive",
  personal: "it would reach all your projects",
  consolidation: "it would stand for several that say the same",
};

const formatMention = ({ id, origin, status, text }: RelatedItem) =>
  `${text === undefined ? "" : `"${truncate(text, 200)}" `}(${[origin, status === "active" ? [] : status, id].flat().join(", ")})`;

/** Prefixes every line of stored text with a bar, so that none can pass for a heading with another origin. */
const quoteLines = (text: string) => text.split("\n").map((row) => `   │ ${row}`.trimEnd());

export function formatItem(item: MemoryItem, lead = ""): Lines {
  const { id, kind, type, origin, time, ref, line, speaker, role, text, status, rationale } = item;
  const { waiting, outdated, later, conflicts = [], replaces = [], validUntil } = item;
  const named = ref && (line ? `${ref}:${line}` : truncate(item.title ?? ref, 30));
  const place = type ?? named ?? kind;
  const level = item.sensitivity === "internal" ? undefined : item.sensitivity;
  const heading = [
    place,
    item.scope === "team" ? named : item.scope && "all your projects",
    speaker ?? item.saidBy?.name ?? role,
    origin,
    status !== "active" && status,
    item.confidence !== undefined && `confidence ${item.confidence}`,
    level,
    item.domain,
    toLocalDay(time),
    id,
  ];
  const marks = [
    ...(waiting
      ? [
          `waits${item.scope ? "" : ` in project ${item.project}`}, because ${WAIT_REASONS[waiting]}`,
        ]
      : []),
    ...replaces.map((other) => `${waiting ? "would replace" : "replaced"} ${formatMention(other)}`),
    ...conflicts.map((other) => `conflicts with ${formatMention(other)}`),
    ...(item.contradicts ?? []).map(
      (other) => `contradicts ${other.file}:${other.line}, "${truncate(other.text, 200)}"`,
    ),
    ...(item.overriddenBy ? [`overridden here by ${formatMention(item.overriddenBy)}`] : []),
    ...(outdated
      ? [
          `outdated: ${outdated.status === "active" ? `see ${formatMention(outdated)}` : `${outdated.id} is ${outdated.status}`}`,
        ]
      : []),
    ...(later && !outdated
      ? [`older than ${later.id} of ${toLocalDay(later.time)}, on the same subject`]
      : []),
    ...(item.goneFiles ?? []).map(
      ({ path, renamedTo }) =>
        `"${path}" no longer exists${renamedTo ? `: it was renamed to ${JSON.stringify(renamedTo)}` : ""}`,
    ),
    ...(type && Date.parse(time) > Date.now() ? ["does not hold yet"] : []),
    ...(validUntil && !outdated ? [`holds until ${toLocalDay(validUntil)}`] : []),
  ];
  return [
    lead + heading.filter(Boolean).join(" · ").replaceAll("\n", " "),
    quoteLines(rationale ? `${text}\nBecause: ${rationale}` : text),
    marks.map((mark) => `   ! ${mark}`),
  ];
}

export const formatNumberedItems = (items: readonly MemoryItem[]) =>
  items.map((item, at) => [at > 0 ? "" : [], formatItem(item, `${at + 1}. `)]);

export function formatItemPage(
  { items = [], cursor }: { items?: MemoryItem[]; cursor?: string | null },
  project: string,
) {
  if (items.length === 0) return `Project ${project} has none.`;
  return [formatNumberedItems(items), formatCursorHint(cursor)];
}

export function formatRecall(
  { results, note, people = [], trace }: OutputOf<"recall">,
  project: string,
): Lines {
  const others = new Set(
    results.flatMap((one) => (one.scope || one.project === project ? [] : one.project)),
  );
  const { stages, unmatched = [], corrected = {}, periods = [] } = trace;
  const ran = (name: string) =>
    stages.some(({ stage, status }) => stage === name && status === "ran");
  const method = [
    `Searched by ${ran("vectors") ? "words and meaning" : "words"}.`,
    ...[...others].map(
      (other) => `Some are from project ${other}, which may be another repository's too.`,
    ),
    ...periods.map(
      ({ text, from, to }) =>
        `"${text}" is ${toLocalDay(from)} to ${toLocalDay(toIso(Date.parse(to) - 1))}.`,
    ),
    ...people.flatMap(({ as, name }) => (as === name ? [] : `Took "${as}" for ${name}.`)),
    ...Object.entries(corrected).map(([word, term]) => `Took "${word}" for "${term}…".`),
    ...(unmatched.length > 0 ? [`No result has: ${unmatched.join(", ")}.`] : []),
    ...stages.flatMap(({ stage, note }) => (stage !== "full_text" && note) || []),
    "More: keelson trace",
  ];
  return [
    note ? `${note} For the others: keelson projects` : [formatNumberedItems(results), ""],
    method.join(" "),
  ];
}

export function formatExplanation(explanation: OutputOf<"explain">): Lines {
  const { id, status, writtenBy, item, history, sources, supersedes, citedBy } = explanation;
  if (!item) return `${id} is ${status}. To bring it back: keelson undo ${id}`;
  const section = (heading: string, lines: Lines) => (lines.length > 0 ? ["", heading, lines] : []);
  const indentMention = (other: RelatedItem) => `  ${formatMention(other)}`;
  const revisions = history.map(({ revision, time, action, actor, origin, text, reason }) => [
    ...[`${revision}`, toLocalDay(time), action, actor, origin],
    [text && `"${truncate(text, 100)}"`, reason && `(${truncate(reason, 100)})`]
      .filter(Boolean)
      .join(" "),
  ]);
  const witnesses = explanation.witnesses.map(({ time, actor, origin, run, counts }) => [
    ...[toLocalDay(time), actor, origin],
    counts ? (run ?? "") : "not independent",
  ]);
  return [
    formatItem(item),
    `Written by ${writtenBy} in project ${item.project}${item.conversation ? `, in conversation ${item.conversation}` : ""}.`,
    section("History:", formatTable(revisions, "  ")),
    section("Borne out by:", witnesses.length > 1 ? formatTable(witnesses, "  ") : []),
    section("Rests on:", formatNumberedItems(sources)),
    section("Replaced:", supersedes.map(indentMention)),
    section("Cited by:", citedBy.map(indentMention)),
  ];
}
