import { buildTextSchema, coreFault, listMaskableTexts } from "@keelson/core-contracts";
import { redactPartsText } from "@keelson/database";
import { draft } from "@keelson/event-store";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import { lockProjects, type WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { listIndexedProjects } from "../indexing/find.js";
import { refreshEntries } from "../indexing/reindex.js";
import { TextRedacted } from "../model/events.js";
import { loadRecords } from "../model/records.js";
import { hasWords } from "../text/sentences.js";
import { buildEnvelope } from "../writing/write.js";
import type { Attribution } from "./attribution.js";
import { type Choice, chooseContent } from "./choose.js";
import { listCopiedPhrases } from "./copies.js";
import type { KeptReason } from "./copy-rules.js";
import { findDerivedMemories } from "./derived-memories.js";
import { type ErasureHost, eraseRecords } from "./erase.js";
import { createReasonMask } from "./mask-reason.js";
import { blackOut } from "./phrases.js";
import { type MaskedRecord, type MaskPlan, planMasks } from "./plan-masks.js";
import { countKeptByProject, describeRedaction, type RedactionReport } from "./report.js";
import { hasSelection, RecordSelection, resolveProject } from "./selection.js";

/** What to redact and why. Without `confirm`, a host only previews it. */
export const RedactionRequest = RecordSelection.extend({
  text: buildTextSchema(1000)
    .refine((text) => text.trim().length >= 2 && hasWords(text), "must be a word or a phrase")
    .optional()
    .describe("Black out these words wherever they stand."),
  reason: buildTextSchema(1000).describe("Why. This is journaled."),
  confirm: z.boolean().optional().describe("Go ahead. Without it, you get a preview."),
});
export type RedactionRequest = z.output<typeof RedactionRequest>;

/**
 * Erases the selected records from every part, and blacks out their copies. With `text`, it only
 * blacks out those words. For a preview, roll the transaction back.
 */
export async function redactRecords(
  to: WriteContext,
  host: ErasureHost,
  { text, reason: typed, confirm: _, ...selection }: RedactionRequest,
): Promise<RedactionReport> {
  requireTarget(selection, text);
  const linked = (await host.findLinkedIds?.(to.tx, selection.ids ?? [])) ?? [];
  const project = resolveProject(to.caller, selection);
  await lockProjects(to, project ? [project] : await listIndexedProjects(to));

  const choice = await chooseContent(to, selection);
  const erasing = text === undefined ? await planErasure(to, choice) : NOTHING;
  const ids = [...erasing.records, ...erasing.others].map(({ id }) => id).concat(linked);

  const reasonMask = createReasonMask((await cleanForStorage(typed)).value);
  const erasedItems: Attribution[] = [];
  const plan = await planMasks(to, {
    choice,
    erased: new Set(ids),
    phrases: erasing.phrases,
    text,
    onErased(item) {
      erasedItems.push({ ...item, content: undefined });
      for (const removed of listMaskableTexts(item.content)) reasonMask.add(removed);
    },
  });
  const { person, endUser, conversation } = selection;
  for (const removed of [text, person, endUser, conversation]) reasonMask.add(removed ?? "");
  for (const { spans } of plan.masked.values())
    for (const [whole, some] of spans)
      for (const { start, end } of some) reasonMask.add(whole.slice(start, end));
  const reason = reasonMask.apply();

  const projects = text === undefined && choice.isWholeProject && project ? [project] : [];
  const erased = await eraseRecords(to, host, { ids, projects, reason });
  const searched = project ? [project] : text === undefined ? [] : "all";
  const { struck, emptied } = await applyMasks(to, host, plan, searched, reason);
  if (erased.size + struck.length === 0) throw createNoMatchFault(choice, plan);

  return describeRedaction(to, {
    choice,
    plan,
    records: [...erasing.records, ...emptied],
    others: [...erasing.others, ...linked.map((id) => ({ id, kind: "other" as const }))],
    erasedItems,
    struck,
  });
}

function requireTarget(selection: RecordSelection, text: string | undefined): void {
  if (!hasSelection(selection) && text === undefined) {
    throw coreFault(
      "invalid_input",
      "ids must say what to redact, or else a person, conversation, end user, project or text.",
    );
  }
  if (text !== undefined && selection.ids?.length)
    throw coreFault("invalid_input", "text cannot go with ids. Redact one, then the other.");
}

const NOTHING = { records: [], others: [], phrases: [] };

/** Adds to the chosen records the memories that rest on them, and lists the words that may have been copied. */
async function planErasure(to: WriteContext, choice: Choice) {
  const { records, others, isWholeProject } = choice;
  if (isWholeProject) return { records, others, phrases: [] };
  const derived = await findDerivedMemories(to, choice);
  const phrases = await listCopiedPhrases(to, choice, derived);
  return { records: [...records, ...derived], others, phrases };
}

/**
 * Blacks out what the plan says, and erases each memory that has no words left. The projects in
 * `searched` are gone through even if nothing is planned there, so that a damaged archive is noticed.
 */
async function applyMasks(
  to: WriteContext,
  host: ErasureHost,
  { masked }: MaskPlan,
  searched: readonly string[] | "all",
  reason: string,
) {
  const planned = [...masked.values()].map(({ item }) => item.project);
  const spansById = groupSpans(masked);
  const memories = [...masked].flatMap(([id, { item }]) => (item.kind === "memory" ? id : []));
  const before = await loadRecords(to, memories);
  const struck = await redactPartsText(to.tx, host.parts, {
    projects: searched === "all" ? searched : [...new Set([...searched, ...planned])],
    actor: to.caller.entityId,
    reason,
    selectMask(id) {
      const spans = spansById.get(id);
      return spans && ((text) => blackOut(text, spans.get(text) ?? []));
    },
  });

  const changed = [...(await loadRecords(to, struck)).values()];
  const emptied = new Set(
    changed.filter(({ kind, body }) => kind === "memory" && !hasWords(body.text)),
  );
  if (emptied.size > 0)
    await eraseRecords(to, host, { ids: [...emptied].map(({ id }) => id), reason });
  // Messages need no event here, because the journal has recorded the reason for each event that it
  // changed.
  const told = changed.flatMap((record) =>
    record.kind === "message" || emptied.has(record)
      ? []
      : draft(TextRedacted, { reason }, buildEnvelope(to, record)),
  );
  await to.journal.append(to.tx, told);
  await refreshEntries(to, struck);
  return { struck, emptied: [...emptied].flatMap(({ id }) => before.get(id) ?? []) };
}

/** Gives each record its spans, and each run those of all its events, for a job that repeats their strings. */
function groupSpans(masked: MaskPlan["masked"]): Map<string, MaskedRecord["spans"]> {
  const byId = new Map([...masked].map(([id, { spans }]) => [id, spans]));
  for (const { item, spans } of masked.values()) {
    if (item.kind !== "run" || !item.stream) continue;
    const ofRun = byId.get(item.stream) ?? new Map();
    for (const [text, some] of spans) ofRun.set(text, some);
    byId.set(item.stream, ofRun);
  }
  return byId;
}

/** The message says why anything that does match would stay. */
function createNoMatchFault({ project }: Choice, plan: MaskPlan) {
  const listKept = (why: KeptReason) =>
    [...plan.kept.values()].filter(({ reason }) => reason === why);
  const projects = Object.keys(countKeptByProject(listKept("other_project"))).join(", ");
  const [setting] = listKept("configuration");
  const message = [
    `Nothing ${project ? `in ${project}` : "that is stored"} matches, or it is redacted already.`,
    projects && `There are matches in ${projects}: name a project, or ask for all projects.`,
    listKept("someone_else").length > 0 &&
      "End users' own records have the name: add the end user, or redact it as text.",
    setting && `${setting.item.id} has those words, and can only be redacted whole, by its id.`,
  ];
  return memoryFault("record_not_found", message.filter(Boolean).join(" "));
}
