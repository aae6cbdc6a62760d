import { extractContentTerms } from "@keelson/retrieval";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { search, toIds } from "../indexing/find.js";
import { WriteOutcome } from "../model/receipt.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { clipText, hasWords, measureCoverage } from "../text/sentences.js";
import type { Attribution } from "./attribution.js";
import { type Choice, loadInBatches } from "./choose.js";
import { KeptReason } from "./copy-rules.js";
import type { PacedContext } from "./pacing.js";
import { BLOCK } from "./phrases.js";
import { type KeptRecord, type MaskPlan, toMask } from "./plan-masks.js";

const Counts = z.record(z.string(), z.int());
const Names = z.array(z.string());
const MAX_SHOWN = 20;

const PreviewRow = z.object({
  id: z.string(),
  fate: z.enum(["erased", "masked", "kept"]),
  project: z.string(),
  text: z.string(),
  why: KeptReason.optional().describe("Why it is kept."),
});
type PreviewRow = z.infer<typeof PreviewRow>;

/** What a redaction erased and masked, or would if it were confirmed. */
export const RedactionResult = WriteOutcome.extend({
  erased: Counts.optional().describe("How many records go whole, by kind."),
  masked: Counts.optional().describe("How many stay with words blacked out, by kind."),
  kept: Counts.optional().describe(
    "How many records have the chosen words or labels and stay as they are, by project.",
  ),
  projects: Names.optional().describe("The projects that it changes."),
  files: Names.optional().describe("In a preview: the imported files whose text it changes."),
  people: Names.optional().describe(
    "In a preview: the people and end users whose records it changes.",
  ),
  preview: z.array(PreviewRow).optional().describe(`The first ${MAX_SHOWN} of each fate.`),
  warning: z.string().optional().describe("The lines of the team's file that have the words."),
  unfinished: z
    .boolean()
    .optional()
    .describe("In a preview: the same redaction was begun earlier, and confirming finishes it."),
  scrubbed: z
    .boolean()
    .optional()
    .describe(
      "False if SQLite's files could not be cleared yet. The note says why, and a job clears them.",
    ),
});
export type RedactionResult = z.infer<typeof RedactionResult>;

export type RedactionReport = Required<
  Pick<RedactionResult, "erased" | "masked" | "kept" | "projects" | "files" | "people" | "preview">
>;

interface Redacted {
  readonly selection: Choice["selection"];
  readonly plan: MaskPlan;
  /** The memories, sources and messages that go whole, and what else does. */
  readonly records: readonly StoredRecord[];
  readonly others: Choice["others"];
  /** Every artifact and event that those are made of. */
  readonly erasedItems: readonly Attribution[];
}

/** Describes what a redaction is about to do. */
export async function describeRedaction(
  from: PacedContext,
  redacted: Redacted,
): Promise<RedactionReport> {
  const { selection, plan, others, erasedItems } = redacted;
  const struckItems = [...plan.masked.values()].flatMap(({ item, changes }) =>
    changes ? item : [],
  );
  const blackOut = ({ id, body: { text } }: StoredRecord) =>
    toMask(plan.masked.get(id)?.spans ?? new Map())(text);
  const memories = await loadInBatches(
    from,
    struckItems.flatMap(({ id, kind }) => (kind === "memory" ? id : [])),
  );
  const emptied = [...memories.values()].filter((memory) => !hasWords(blackOut(memory)));
  const records = [...redacted.records, ...emptied];
  const gone = new Set(records.map(({ id }) => id));
  const maskedItems = struckItems.filter(({ id }) => !gone.has(id));
  const touched = [...erasedItems, ...struckItems];
  const listDistinct = (pick: (item: Attribution) => (string | undefined)[]) =>
    [...new Set(touched.flatMap(pick))].filter((name) => name !== undefined).sort();

  const kept = [...plan.kept].map(([id, { item, reason: why, excerpt }]) => {
    return { id, fate: "kept" as const, project: item.project, text: clipText(excerpt, 120), why };
  });
  const named = redacted.records.filter(({ id }) => selection.ids?.includes(id));
  const isListed = (id: string) => gone.has(id) || plan.masked.has(id) || plan.kept.has(id);
  const similar = await findSimilarRecords(from, named, isListed);
  const shown = maskedItems.filter(({ kind }) => kind in RECORD_PLURALS).slice(0, MAX_SHOWN);
  const masked = await loadRecords(
    from,
    shown.map(({ id }) => id),
  );
  const runs = others.filter(({ kind }) => kind === "run").slice(0, MAX_SHOWN);

  return {
    erased: countByKind([...records, ...others.filter(({ kind }) => kind !== "usage")]),
    masked: countByKind(maskedItems.map(({ kind }) => ({ kind: kind === "run" ? "event" : kind }))),
    kept: countKeptByProject([...plan.kept.values()]),
    projects: listDistinct(({ project }) => [project]),
    files: listDistinct(({ file }) => [file]),
    people: listDistinct(({ endUser, speaker, people = [] }) => [endUser, speaker, ...people]),
    preview: [
      [
        ...records.slice(0, MAX_SHOWN).map((record) => toRow("erased", record)),
        ...runs.map(({ id }) => toRunRow(id, erasedItems)),
      ],
      [...masked.values()].map((record) => toRow("masked", record, blackOut(record))),
      [
        ...kept,
        ...similar.map((record) => ({ ...toRow("kept", record), why: "similar" as const })),
      ],
    ].flatMap((rows) => rows.slice(0, MAX_SHOWN)),
  };
}

export const countKeptByProject = (kept: readonly KeptRecord[]) =>
  countEach(kept.map(({ item }) => item.project).sort());

const RECORD_PLURALS = { memory: "memories", source: "sources", message: "messages" };
const PLURALS: Record<Attribution["kind"], string> = {
  ...RECORD_PLURALS,
  run: "runs",
  event: "events",
  allowance: "allowances",
  schedule: "schedules",
  usage: "usage records",
  other: "other records",
};

function countByKind(items: readonly Pick<Attribution, "kind">[]) {
  const order = Object.values(PLURALS);
  return countEach(
    items.map(({ kind }) => PLURALS[kind]).sort((a, b) => order.indexOf(a) - order.indexOf(b)),
  );
}

function countEach(names: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries(counts);
}

function toRow(
  fate: PreviewRow["fate"],
  { id, project, body }: StoredRecord,
  text = body.text,
): PreviewRow {
  const from = Math.max(text.indexOf(BLOCK) - 40, 0);
  const line = text.slice(from).replace(/█{4,}/g, BLOCK.repeat(3));
  return { id, fate, project, text: (from > 0 ? "…" : "") + clipText(line, 120) };
}

function toRunRow(id: string, items: readonly Attribution[]): PreviewRow {
  const { project = "", conversation } = items.find(({ stream }) => stream === id) ?? {};
  return {
    id,
    fate: "erased",
    project,
    text: conversation ? `Conversation ${conversation}` : "A run",
  };
}

async function findSimilarRecords(
  from: ReadContext,
  named: readonly StoredRecord[],
  isListed: (id: string) => boolean,
) {
  const similar: string[] = [];
  for (const { project, body } of named.slice(0, MAX_SHOWN)) {
    const query = body.text.slice(0, 1000);
    const found = await search(from, { project, query, everyEndUser: true, limit: 200 });
    const hits = found.hits.filter(({ id }) => !isListed(id)).slice(0, 5);
    const records = await loadRecords(from, toIds(hits));
    const isClose = ({ id, start, end }: (typeof hits)[number]) =>
      measureCoverage(
        extractContentTerms(query),
        records.get(id)?.body.text.slice(start, end) ?? "",
      ) >= 0.5;
    similar.push(...toIds(hits.filter(isClose)));
  }
  return [...(await loadRecords(from, similar)).values()];
}
