import { toBatches } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { ReadContext } from "../deps.js";
import { repeatMasks, repeatRedactions, type SyncRedactor } from "./apply-erasures.js";
import { hideContent } from "./find-masks.js";
import { pullBackTimes } from "./pull-back-times.js";
import { type ExclusionTest, readStore, type StoreState } from "./read-store.js";
import { reconcileArrivals } from "./reconcile.js";
import {
  collectErasures,
  type Erasures,
  holdsErasedText,
  listErasedRevisions,
  removeErased,
} from "./remove-erased.js";
import { uniteCopies } from "./revision-graph.js";
import {
  isEvent,
  isLive,
  listContents,
  type SharedEntry,
  type SharedRecord,
} from "./shared-record.js";
import { storeEvents } from "./store-events.js";
import { type StoredArrival, storeRevisions } from "./store-revisions.js";
import { buildRow, loadRows, type SyncRow, saveRows } from "./tables.js";

export interface SyncHost {
  readonly redactor: SyncRedactor;
  readonly isExcluded: ExclusionTest;
  /** Is told which projects are about to get records. */
  prepareProjects(projects: ReadonlySet<string>): Promise<void>;
}

export interface SyncOutcome {
  /** All that other laptops should have, for this laptop's file. */
  readonly outgoing: readonly SharedEntry[];
  /** Whether a file has text that has since been erased, or made secret. Of a damaged line, only its id is known. */
  isStale(file: { entries: readonly SharedEntry[]; unreadIds?: readonly string[] }): boolean;
  readonly arrivals: readonly StoredArrival[];
  /** The messages, and the parts of records of work, that are new here. */
  readonly events: readonly JournalEvent[];
  /** How many records were erased here, or lost words. */
  readonly erasedCount: number;
  readonly stayed: StoreState["stayed"];
}

/**
 * Merges the entries of a sync folder's files into the store. Their projects must have this laptop's names.
 * Each step can be repeated, so a sync that is interrupted is finished by the next.
 */
export async function syncRecords(
  from: ReadContext,
  host: SyncHost,
  files: readonly (readonly SharedEntry[])[],
): Promise<SyncOutcome> {
  const read = () => readStore(from, host.isExcluded);
  let state = await read();
  const erasures = collectErasures([...listEntries(state), ...files.flat()]);

  // Erasing goes first, so that it spares the same words if someone has stored them anew since.
  const erased = new Set<string>();
  async function erase() {
    for (const repeat of [repeatRedactions, repeatMasks]) {
      const ids = await repeat(from, host.redactor, state, erasures);
      for (const id of ids) erased.add(id);
      if (ids.length > 0) state = await read();
    }
  }
  await erase();
  for (const [id, tombstone] of state.erased)
    if (!erasures.tombstones.has(id)) erasures.tombstones.set(id, tombstone);

  const incoming = pullBackTimes(listIncoming(host, state, erasures, files), from.now());
  await host.prepareProjects(new Set(incoming.map(({ project }) => project)));
  const events = await storeEvents(from, host.redactor, incoming.filter(isEvent));
  const arrivals = await storeArtifacts(from, host, state, erasures, incoming);
  const isReconciled = await reconcileArrivals(from, files);
  if (incoming.length > 0 || isReconciled) state = await read();
  // A message that both laptops had is only now known to be the same one.
  if (events.length < incoming.filter(isEvent).length) await erase();

  const outgoing = listOutgoing(state, erasures, files);
  await saveOutgoing(from, state, outgoing);
  const { stayed } = state;
  const isStale = createStaleTest(outgoing);
  return { outgoing, isStale, arrivals, events, erasedCount: erased.size, stayed };
}

const listEntries = ({ records, erased }: StoreState) => [...records.values(), ...erased.values()];

/** Lists the records in which the files have something that the store lacks, with their copies united. */
function listIncoming(
  { isExcluded }: SyncHost,
  { records, rows, ownWork }: StoreState,
  erasures: Erasures,
  files: readonly (readonly SharedEntry[])[],
): SharedRecord[] {
  const isKnown = (id: string, revision: string) =>
    records.get(id)?.revisions.some((one) => one.id === revision) ?? rows.has(id);
  const copies = new Map<string, SharedRecord[]>();
  for (const file of files)
    for (const record of removeErased(erasures, file.filter(isLive), isKnown))
      if (!copies.get(record.id)?.push(record)) copies.set(record.id, [record]);

  // Each laptop has imported some documents itself, and keeps those up to date from its own files.
  const readDocument = (record: SharedRecord) => {
    const body = record.kind === "source" ? listContents(record).at(-1)?.body : undefined;
    return body && "ref" in body && body.ref ? `${record.project}\n${body.text}` : undefined;
  };
  const documents = new Set([...records.values()].map(readDocument).filter(Boolean));

  return [...copies].flatMap(([id, [first, ...others]]) => {
    if (!first || erasures.tombstones.has(id)) return [];
    const [record, own] = [uniteCopies(first, others), records.get(id)];
    const isNews = record.revisions.some((one) => !isKnown(id, one.id));
    if (own)
      return !isEvent(record) && (isNews || listErasedRevisions(erasures, own).size > 0)
        ? { ...record, project: own.project }
        : [];
    const isWanted = !isExcluded(record.project) && !documents.has(readDocument(record));
    const [content] = listContents(record);
    // A session that both laptops have imported has its record here already.
    const conversation = record.kind === "work" && content?.body.conversation;
    const isRecorded = conversation && ownWork.has(JSON.stringify([record.project, conversation]));
    return isNews && isWanted && content && !isRecorded ? record : [];
  });
}

async function storeArtifacts(
  from: ReadContext,
  { redactor }: SyncHost,
  { sharedIds, records }: StoreState,
  erasures: Erasures,
  incoming: readonly SharedRecord[],
) {
  const artifacts = incoming.filter((record) => !isEvent(record));
  if (artifacts.length === 0) return [];
  const localIds = new Map([...sharedIds].map(([local, shared]) => [shared, local]));
  for (const { id, local_id } of (await loadRows(from.reader)).values())
    if (id !== local_id) localIds.set(id, local_id);

  const store = () => storeRevisions(from, { erasures, sharedIds, localIds }, artifacts);
  const erasesVersions = artifacts.some(({ id }) => {
    const own = records.get(id);
    return own && listErasedRevisions(erasures, own).size > 0;
  });
  return erasesVersions ? redactor.scrubAfter(store) : store();
}

const isSecret = (record: SharedRecord) => listContents(record).at(-1)?.sensitivity === "secret";

function listOutgoing(
  state: StoreState,
  { tombstones }: Erasures,
  files: readonly (readonly SharedEntry[])[],
): SharedEntry[] {
  const inFolder = new Set(files.flatMap((file) => file.map(({ id }) => id)));
  // A copy of this store may have a memory that has never been in the folder.
  const erased = [...new Map([...state.erased, ...tombstones]).values()].filter(
    ({ id }) => state.rows.has(id) || inFolder.has(id) || id.startsWith("mem_"),
  );
  const records = [...state.records.values()].map((record) => ({
    ...record,
    revisions: record.revisions.map((one) =>
      one.content?.sensitivity === "secret" || isSecret(record) ? hideContent(one) : one,
    ),
  }));
  return [...records, ...erased.sort((a, b) => (a.id < b.id ? -1 : 1))];
}

/** Notes what is about to be in the folder, so that its erasure will be passed on. */
async function saveOutgoing(
  { database }: ReadContext,
  { rows, nextRows }: StoreState,
  outgoing: readonly SharedEntry[],
) {
  const changed = outgoing.flatMap(({ id, kind, reach = null }): SyncRow | [] => {
    const stored = rows.get(id);
    const next =
      kind === "erased" ? buildRow(id, { ...stored, is_erased: 1, reach }) : nextRows.get(id);
    const isSame = next?.revisions === stored?.revisions && next?.is_erased === stored?.is_erased;
    return next && !isSame ? next : [];
  });
  for await (const some of toBatches(changed, 200)) {
    await database.giveWay();
    await database.transaction(async (tx) => {
      // Another sync of this store may have added revisions since they were read.
      const current = await loadRows(
        tx,
        some.map(({ id }) => id),
      );
      const own = some.filter(({ id }) => current.get(id)?.revisions === rows.get(id)?.revisions);
      await saveRows(tx, own, ["revisions", "is_erased", "reach"]);
    });
  }
}

function createStaleTest(outgoing: readonly SharedEntry[]): SyncOutcome["isStale"] {
  const erasures = collectErasures(outgoing);
  for (const record of outgoing.filter(isLive))
    if (listContents(record).length === 0)
      erasures.tombstones.set(record.id, { kind: "erased", id: record.id });
  return ({ entries, unreadIds = [] }) =>
    entries.filter(isLive).some((record) => holdsErasedText(erasures, record)) ||
    unreadIds.some((id) => erasures.tombstones.has(id) || erasures.redacted.has(id));
}
