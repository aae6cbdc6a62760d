import { buildLocalInstantSchema, ProjectField, toLocalDay } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item } from "../reading/item.js";
import { readItems } from "../reading/read-hits.js";
import { locateWaiting } from "../reviewing/waiting.js";
import { markScopes } from "../scopes/mark-scopes.js";
import { gatherOtherScopes } from "../scopes/scope-sections.js";
import { buildWorkSection } from "../work/brief-work.js";
import { listCurrentMemories } from "./current-memories.js";
import { type BriefSection, packSections, QUOTED_AS_DATA } from "./pack.js";
import { formatItemLine, formatRelated, quoteText } from "./quote.js";
import { buildRulesSection, listStandingRules } from "./standing-rules.js";
import { type Summariser, summarise } from "./summarise.js";
import {
  describeConversations,
  findCueSentences,
  readRecentMessages,
  readRuleMessages,
} from "./transcript-cues.js";

export const ResumeRequest = z.strictObject({
  project: ProjectField,
  since: buildLocalInstantSchema("start")
    .optional()
    .describe("Tell of changes from this ISO date. By default, a week's."),
  waitSeconds: z
    .number()
    .min(0)
    .max(120)
    .default(20)
    .describe("How long a configured model may take to summarise."),
});
export type ResumeRequest = z.output<typeof ResumeRequest>;

export const Brief = z.object({
  project: z.string(),
  text: z.string().describe("The hand-over, to be read as it is."),
  empty: z.boolean().describe("There was nothing to tell."),
  waiting: z.int().describe("How many memories wait for review."),
  leftOut: z.record(z.string(), z.int()),
  ruleIds: z
    .array(z.string())
    .optional()
    .describe("The ids of the standing rules, if the text had no room for them."),
  skipped: z.string().optional().describe("Why it has no summary by a model."),
});
export type Brief = z.infer<typeof Brief>;

/** Clients truncate a hook's output beyond about 10,000 characters, or move it to a file. */
const MAX_CHARACTERS = 7000;
const WEEK = 7 * 24 * 60 * 60 * 1000;

const SECTIONS: [heading: string, pluralName: string, types: MemoryType[], limit: number][] = [
  ["Goal:", "goals", ["goal"], 1],
  ["Where it stands:", "states", ["state"], 1],
  ["Decided:", "decisions", ["decision"], 10],
  ["Still open:", "open loops", ["open_loop"], 10],
  ["How to work here:", "preferences and lessons", ["preference", "procedure", "lesson"], 12],
  ["Worth knowing:", "facts", ["fact", "schedule"], 6],
];

/** Writes what a colleague would say before leaving the project to someone else. */
export async function buildHandOver(
  from: ReadContext,
  { project, since = from.now() - WEEK, waitSeconds }: ResumeRequest,
  { model, signal }: { model?: Summariser; signal?: AbortSignal },
): Promise<Brief> {
  const forms = (item: Item) => [formatItemLine(item, 400), formatItemLine(item, 160)];
  const keepUntold = (items: readonly Item[]) =>
    markScopes(from, project, items, { isBriefing: true });
  const siblings = await listSiblingProjects(from, project);
  const rules = await listStandingRules(from, project, siblings);
  const known = [...rules.items];
  const sections: BriefSection[] = [];
  for (const [heading, pluralName, types, limit] of SECTIONS) {
    const { items, more } = await listCurrentMemories(
      from,
      project,
      types,
      limit,
      siblings,
      rules.ids,
    );
    known.push(...items);
    sections.push({ heading, pluralName, more, entries: (await keepUntold(items)).map(forms) });
  }
  const others = await gatherOtherScopes(from, project, known);
  known.push(...others.stated);
  for (const [heading, pluralName, { items, more }] of [
    ["The user's own, for all their projects:", "personal memories", others.personal],
    ["From the team's file:", "team memories", others.team],
  ] as const)
    sections.push({ heading, pluralName, more, entries: items.map(forms) });
  const told = [...(await keepUntold(rules.items)), ...others.rules];
  const unread = rules.ids.length - rules.items.length;
  const rulesSection = buildRulesSection(told, told.length + unread);
  // After the goal and the state.
  sections.splice(2, 0, rulesSection);

  const messages = await readRecentMessages(from, project, siblings);
  const cues = await findCueSentences(
    from,
    messages,
    known,
    await readRuleMessages(from, project, siblings),
  );
  const summary = await summarise(
    model,
    { caller: from.caller, project },
    messages,
    waitSeconds,
    signal,
  );
  const whole = (lines: string[]) => lines.map((line) => [line]);
  sections.push(
    {
      heading: "What changed:",
      pluralName: "changes",
      ...(await listChanges(from, project, siblings, since)),
    },
    {
      heading: "Recent work, as a model summed it up:",
      pluralName: "summaries",
      entries: whole("line" in summary ? [summary.line] : []),
    },
    await buildWorkSection(from, [project, ...siblings]),
    {
      heading: "Last conversations:",
      pluralName: "conversations",
      entries: whole(await describeConversations(from, messages)),
    },
    {
      heading: "Sounded like decisions, newest first, though nobody recorded them:",
      pluralName: "remarks on decisions",
      entries: (await keepUntold(cues.decisions)).map(forms),
    },
    {
      heading: "The user also said:",
      pluralName: "wishes",
      entries: (await keepUntold(cues.wishes)).map(forms),
    },
    {
      heading: "Loose ends that came up lately, and may since be done:",
      pluralName: "loose ends",
      entries: cues.looseEnds.map(forms),
    },
    {
      heading: "Latest notes:",
      pluralName: "notes",
      entries: (await readLatestNotes(from, project, siblings)).map((note) => [
        formatItemLine(note, 200),
      ]),
    },
  );

  const waiting = (await locateWaiting(from, project)).length + others.waiting;
  const empty =
    waiting + others.notes.length === 0 && sections.every(({ entries }) => entries.length === 0);
  const opening = [
    `Hand-over for project ${quoteText(project, 200)}.`,
    empty ? "Nothing is remembered about it yet." : QUOTED_AS_DATA,
    ...(waiting > 0 ? [`Waiting for the user to run keelson review: ${waiting}.`] : []),
    ...others.notes,
  ];
  const packed = packSections(
    opening.join(" "),
    sections,
    ({ text }) => text.length <= MAX_CHARACTERS,
  );
  const ruleIds = told
    .slice(0, rulesSection.entries.length)
    .flatMap(({ id }) => (packed.text.includes(id) ? [] : id));
  return {
    project,
    ...packed,
    ...(ruleIds.length > 0 && { ruleIds }),
    empty,
    waiting,
    ...("skipped" in summary && messages.length > 0 && summary),
  };
}

async function listChanges(from: ReadContext, project: string, siblings: string[], since: number) {
  const ended = {
    project,
    siblings,
    facets: [[facet.ends]],
    without: [facet.status("forgotten"), facet.status("candidate"), facet.status("rejected")],
  };
  const { items: hits } = await browse(from, { ...ended, endedBy: from.now(), endedSince: since });
  const items = await readItems(from, hits.slice(0, 8));
  return {
    entries: items.map((item) => [formatChangeLine(item)]),
    more: Math.max(hits.length - 8, 0),
  };
}

function formatChangeLine({ text, origin, type, outdated, validUntil }: Item): string {
  const was = `${quoteText(text, 160)} (origin ${origin})`;
  if (outdated) return `No longer ${was}. Now ${formatRelated(outdated)}.`;
  return `${type === "open_loop" ? "Closed" : "Ended"}${validUntil ? ` on ${toLocalDay(validUntil)}` : ""}: ${was}.`;
}

async function readLatestNotes(
  from: ReadContext,
  project: string,
  siblings: string[],
): Promise<Item[]> {
  const facets = [[facet.kind("passage")], [facet.status("active")]];
  return readItems(from, (await browse(from, { project, siblings, facets, limit: 3 })).items);
}
