import { localDay, localInstant, ProjectField } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { Reading } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import type { Item } from "../reading/item.js";
import { readItems } from "../reading/read-hits.js";
import { waitingIn } from "../reviewing/waiting.js";
import { conversationLines, cuesIn, recentMessages } from "./overheard.js";
import { pack, QUOTED_AS_DATA, type Section } from "./pack.js";
import { lineFor, mention, quoted } from "./quote.js";
import { standing } from "./standing.js";
import { type Summariser, summarise } from "./summarise.js";

export const Resumption = z.strictObject({
  project: ProjectField,
  since: localInstant("start")
    .optional()
    .describe("Tell of changes from this ISO date. By default, a week's."),
  waitSeconds: z
    .number()
    .min(0)
    .max(120)
    .default(20)
    .describe("How long a configured model may take to summarise."),
});
export type Resumption = z.output<typeof Resumption>;

export const Brief = z.object({
  project: z.string(),
  text: z.string().describe("The hand-over, to be read as it is."),
  empty: z.boolean().describe("There was nothing to tell."),
  waiting: z.int().describe("How many memories wait for review."),
  leftOut: z.record(z.string(), z.int()),
  skipped: z.string().optional().describe("Why it has no summary by a model."),
});
export type Brief = z.infer<typeof Brief>;

/** Clients cut off, or put aside in a file, what a hook says beyond about 10,000. */
const MAX_CHARACTERS = 7000;
const WEEK = 7 * 24 * 60 * 60 * 1000;

const SECTIONS: [heading: string, counted: string, types: MemoryType[], limit: number][] = [
  ["Goal:", "goals", ["goal"], 1],
  ["Where it stands:", "states", ["state"], 1],
  ["Decided:", "decisions", ["decision"], 10],
  ["Still open:", "open loops", ["open_loop"], 10],
  ["How to work here:", "preferences and lessons", ["preference", "procedure", "lesson"], 12],
  ["Worth knowing:", "facts", ["fact", "schedule"], 6],
];

/** A hand-over: what a colleague would say before leaving the project to someone else. */
export async function resume(
  from: Reading,
  { project, since = from.now() - WEEK, waitSeconds }: Resumption,
  { model, signal }: { model?: Summariser; signal?: AbortSignal },
): Promise<Brief> {
  const forms = (item: Item) => [lineFor(item, 400), lineFor(item, 160)];
  const known: Item[] = [];
  const sections: Section[] = [];
  for (const [heading, counted, types, limit] of SECTIONS) {
    const { items, more } = await standing(from, project, types, limit);
    known.push(...items);
    sections.push({ heading, counted, more, entries: items.map(forms) });
  }

  const messages = await recentMessages(from, project);
  const cues = await cuesIn(from, messages, known);
  const summary = await summarise(model, messages, waitSeconds, signal);
  const whole = (lines: string[]) => lines.map((line) => [line]);
  sections.push(
    { heading: "What changed:", counted: "changes", ...(await changesIn(from, project, since)) },
    {
      heading: "Recent work, as a model summed it up:",
      counted: "summaries",
      entries: whole("line" in summary ? [summary.line] : []),
    },
    {
      heading: "Last conversations:",
      counted: "conversations",
      entries: whole(conversationLines(messages)),
    },
    {
      heading: "Sounded like decisions, newest first, though nobody recorded them:",
      counted: "remarks on decisions",
      entries: cues.decisions.map(forms),
    },
    { heading: "The user also said:", counted: "wishes", entries: cues.wishes.map(forms) },
    {
      heading: "Loose ends that came up lately, and may since be done:",
      counted: "loose ends",
      entries: cues.looseEnds.map(forms),
    },
    {
      heading: "Latest notes:",
      counted: "notes",
      entries: (await latestNotes(from, project)).map((note) => [lineFor(note, 200)]),
    },
  );

  const waiting = (await waitingIn(from, project)).length;
  const empty = waiting === 0 && sections.every(({ entries }) => entries.length === 0);
  const opening = [
    `Hand-over for project ${quoted(project, 200)}.`,
    empty ? "Nothing is remembered about it yet." : QUOTED_AS_DATA,
    ...(waiting > 0 ? [`Waiting for the user to run keelson review: ${waiting}.`] : []),
  ];
  const packed = pack(opening.join(" "), sections, ({ text }) => text.length <= MAX_CHARACTERS);
  return {
    project,
    ...packed,
    empty,
    waiting,
    ...("skipped" in summary && messages.length > 0 && summary),
  };
}

async function changesIn(from: Reading, project: string, since: number) {
  const ended = {
    project,
    facets: [[facet.ends]],
    without: [facet.status("forgotten"), facet.status("candidate"), facet.status("rejected")],
  };
  const { items: hits } = await browse(from, { ...ended, endedBy: from.now(), endedSince: since });
  const items = await readItems(from, hits.slice(0, 8));
  return { entries: items.map((item) => [changeLine(item)]), more: Math.max(hits.length - 8, 0) };
}

function changeLine({ text, origin, type, outdated, validUntil }: Item): string {
  const was = `${quoted(text, 160)} (origin ${origin})`;
  if (outdated) return `No longer ${was}. Now ${mention(outdated)}.`;
  return `${type === "open_loop" ? "Closed" : "Ended"}${validUntil ? ` on ${localDay(validUntil)}` : ""}: ${was}.`;
}

async function latestNotes(from: Reading, project: string): Promise<Item[]> {
  const facets = [[facet.kind("passage")], [facet.status("active")]];
  return readItems(from, (await browse(from, { project, facets, limit: 3 })).items);
}
