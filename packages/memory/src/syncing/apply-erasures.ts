import { getErrorCode } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { ReadContext } from "../deps.js";
import { maskRecords } from "../redacting/apply-masks.js";
import { chooseContent, loadInBatches } from "../redacting/choose.js";
import { changeInSteps, type ErasureHost } from "../redacting/erase.js";
import { paceReads } from "../redacting/pacing.js";
import type { PlannedRedaction, RedactionOptions, RedactionRequest } from "../redacting/redact.js";
import type { StoreState } from "./read-store.js";
import { type Erasures, findLostWords } from "./remove-erased.js";
import { listContents } from "./shared-record.js";
import { updateRows } from "./tables.js";

/** The host's redaction, which finishes what is interrupted and scrubs the store's files. */
export interface SyncRedactor extends ErasureHost {
  redact(request: RedactionRequest, options: RedactionOptions): Promise<unknown>;
  /** Runs a change that removes text, and then scrubs. */
  scrubAfter<Result>(change: () => Promise<Result>): Promise<Result>;
}

const ERASED_ELSEWHERE = "It was erased on another laptop.";

/** Notes how a redaction chose the records that other laptops have, for them to choose alike. */
export async function recordReach(
  tx: Transaction,
  { task, maskedIds }: PlannedRedaction,
  { inBulk }: RedactionOptions,
): Promise<void> {
  const { ids = [], project, person, endUser, conversation, allProjects } = task.selection;
  if (inBulk || person || endUser) return;
  if (task.text !== undefined) {
    if (conversation) return;
    return updateRows(tx, maskedIds, { reach: allProjects ? "text_everywhere" : "text" });
  }
  await (project || conversation
    ? updateRows(tx, task.ids, { reach: "conversation" })
    : updateRows(tx, ids, { reach: "id" }));
}

const toLocalId = ({ nextRows }: StoreState, id: string) => nextRows.get(id)?.local_id ?? id;

/**
 * Redacts here what other laptops have redacted, with the copies that only this laptop has.
 * Returns the ids of the records that it went by.
 */
export async function repeatRedactions(
  from: ReadContext,
  redactor: SyncRedactor,
  state: StoreState,
  erasures: Erasures,
): Promise<string[]> {
  const [named, labelled, changed] = [new Set<string>(), new Set<string>(), [] as string[]];
  const starts: string[] = [];
  const conversations = new Map<string, { project: string; conversation: string }>();
  const searches = new Map<string, { text: string; project?: string }>();
  for (const record of state.records.values()) {
    const { id, project } = record;
    const tombstone = erasures.tombstones.get(id);
    const found = tombstone ? [] : findLostWords(erasures, record).searches;
    for (const one of found) searches.set(JSON.stringify(one), one);
    if (tombstone || found.length > 0) changed.push(id);
    if (!tombstone) continue;

    const isWithConversation = tombstone.reach === "conversation";
    (tombstone.reach && !isWithConversation ? named : labelled).add(toLocalId(state, id));
    const { body } = listContents(record).at(-1) ?? {};
    if (body && "run" in body && body.run === id) starts.push(toLocalId(state, id));
    const conversation = body?.conversation;
    if (conversation && isWithConversation)
      conversations.set(JSON.stringify([project, conversation]), { project, conversation });
  }
  for (const { stream } of (
    await from.journal.find(from.reader, from.caller.grant, starts)
  ).values())
    labelled.add(stream);
  for (const selection of conversations.values()) {
    const { records, others } = await chooseContent(paceReads(from), selection);
    for (const { id, endUser } of [...records.map(({ id, body }) => ({ ...body, id })), ...others])
      if (endUser === undefined) labelled.add(id);
  }

  async function redact(request: Partial<RedactionRequest>, inBulk?: boolean) {
    await redactor
      .redact({ ...request, reason: ERASED_ELSEWHERE, confirm: true }, { inBulk })
      // An earlier step has left nothing for this one.
      .catch((error) => getErrorCode(error) === "record_not_found" || Promise.reject(error));
  }
  for (const ids of [named, labelled]) {
    const left = await filterUnerased(from, [...ids]);
    if (left.length > 0) await redact({ ids: left }, ids === labelled);
  }
  for (const { text, project } of searches.values())
    await redact(project === undefined ? { text, allProjects: true } : { text, project });
  return changed;
}

/** A redaction refuses an id that has been erased already. Any id but a record's is an event's or a run's. */
async function filterUnerased(from: ReadContext, ids: readonly string[]) {
  const { journal, reader, caller } = from;
  const records = await loadInBatches(paceReads(from), ids);
  const others = ids.filter((id) => !records.has(id));
  const events = await journal.find(reader, caller.grant, others);
  const left = [...records.keys()];
  for (const id of others) {
    const { items } = await journal.query(reader, caller.grant, { stream: id, limit: 1 });
    if ((items[0] ?? events.get(id))?.payload !== undefined) left.push(id);
  }
  return left;
}

/** Blacks out of each record exactly what another laptop's copy has lost. Returns the ids of those that changed. */
export async function repeatMasks(
  from: ReadContext,
  redactor: SyncRedactor,
  state: StoreState,
  erasures: Erasures,
): Promise<string[]> {
  const found = [...state.records.values()]
    .map((record) => [record.id, findLostWords(erasures, record).masks] as const)
    .filter(([, masks]) => masks.size > 0);
  const spans = new Map(found.map(([id, masks]) => [toLocalId(state, id), masks]));
  if (found.length > 0)
    await redactor.scrubAfter(() =>
      changeInSteps(from, [...spans.keys()], (to, ids) =>
        maskRecords(to, redactor, ids, spans, ERASED_ELSEWHERE),
      ),
    );
  return found.map(([id]) => id);
}
