import { buildTextSchema, coreFault, listMaskableTexts } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import type { ReadContext, WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { hasWords } from "../text/sentences.js";
import type { Attribution } from "./attribution.js";
import { carryOut, type RedactionTask } from "./carry-out.js";
import { type Choice, chooseContent, isWholeProject } from "./choose.js";
import { listCopiedPhrases } from "./copies.js";
import type { KeptReason } from "./copy-rules.js";
import { findDerivedMemories } from "./derived-memories.js";
import type { ErasureHost } from "./erase.js";
import { createReasonMask } from "./mask-reason.js";
import { paceReads } from "./pacing.js";
import { createMaskPlanner, type MaskPlan, withoutContent } from "./plan-masks.js";
import { planPass, toCovered } from "./plan-pass.js";
import { countKeptByProject, describeRedaction, type RedactionReport } from "./report.js";
import { hasSelection, RecordSelection } from "./selection.js";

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

export interface PlannedRedaction {
  readonly report: RedactionReport;
  /** Store this before carrying the redaction out, so that `resumeRedaction` can finish it. */
  readonly task: RedactionTask;
  /** The records that will lose words. */
  readonly maskedIds: readonly string[];
  carryOut(): Promise<void>;
}

export interface RedactionOptions {
  /** The ids stand for a label, such as a conversation, so their short phrases do not count as copies. */
  readonly inBulk?: boolean;
}

/**
 * Works out which records to erase, and which of their copies to black out. With `text`, only those
 * words are blacked out. It writes nothing and takes no lock.
 */
export async function planRedaction(
  context: ReadContext,
  host: ErasureHost,
  { text, reason: typed, confirm: _, ...selection }: RedactionRequest,
  { inBulk }: RedactionOptions = {},
): Promise<PlannedRedaction> {
  requireTarget(selection, text);
  const from = paceReads(context);
  const [startedAt, position] = [from.now(), await from.journal.position(from.reader)];
  const linked = (await host.findLinkedIds?.(from.reader, selection.ids ?? [])) ?? [];
  const chosen = await chooseContent(from, selection);
  const choice = {
    ...chosen,
    others: [...chosen.others, ...linked.map((id) => ({ id, kind: "other" as const }))],
  };
  const hasCopies = text === undefined && !isWholeProject(choice);
  const derived = hasCopies ? await findDerivedMemories(from, choice) : [];
  const searched = inBulk ? { ...choice, selection: {} } : choice;
  const copied = hasCopies ? await listCopiedPhrases(from, searched, derived) : [];

  const request = { selection, project: choice.project, person: choice.person, text };
  const covered = toCovered(choice, derived, copied);
  const planner = createMaskPlanner(from, choice.attributor, request);
  await planner.cover(covered);

  const reasonMask = createReasonMask((await cleanForStorage(typed)).value);
  const erasedItems: Attribution[] = [];
  const pass = await planPass(planner, request, {
    ids: covered.ids,
    onErased(item) {
      erasedItems.push(withoutContent(item));
      for (const removed of listMaskableTexts(item.content)) reasonMask.add(removed);
    },
  });
  if (pass.isEmpty) throw createNoMatchFault(choice, pass.plan);
  const { person, endUser, conversation } = selection;
  for (const removed of [text, person, endUser, conversation]) reasonMask.add(removed ?? "");
  for (const { spans } of pass.plan.masked.values()) {
    for (const [whole, some] of spans)
      for (const { start, end } of some) reasonMask.add(whole.slice(start, end));
    await from.pace();
  }

  const actor = from.caller.entityId;
  const task = { ...request, ...covered, reason: reasonMask.apply(), actor, startedAt };
  const erased = text === undefined ? choice : { records: [], others: [] };
  return {
    report: await describeRedaction(from, {
      selection,
      plan: pass.plan,
      records: [...erased.records, ...derived],
      others: erased.others,
      erasedItems,
    }),
    task,
    maskedIds: [...pass.plan.masked.keys()],
    carryOut: () => carryOut(from, host, { task, choice, planner }, { pass, position }),
  };
}

/** Plans a redaction and carries it out, all in the host's own transaction. */
export async function redactRecords(
  to: WriteContext,
  host: ErasureHost,
  request: RedactionRequest,
): Promise<RedactionReport> {
  const joined: Database = {
    ...to.database,
    transaction: (work) => work(to.tx),
    giveWay: async () => {},
  };
  const { report, carryOut } = await planRedaction({ ...to, database: joined }, host, request);
  await carryOut();
  return report;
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
