import { executeInSlices, insertRows, type Transaction } from "@keelson/database";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { EventDraft } from "../event.js";
import { journalFault } from "../faults.js";
import { readCommitOrder } from "../following/commit-order.js";
import type { WriteDeps } from "../ports.js";
import { toFilingColumns } from "../storage/filing-columns.js";
import { toPayloadColumns } from "../storage/payload-columns.js";
import { selectEventsById } from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import { type Appended, buildConflictFault, type FreshEvent, planAppend } from "./plan-append.js";
import { prepareEvent } from "./prepare-event.js";
import { lockHeads, saveHeads } from "./stream-heads.js";

/** Options for `journal.append`. */
export interface AppendOptions {
  /** The version that each named stream must be at, or the append fails. A new stream is at 0. */
  readonly expectedVersions?: Readonly<Record<string, number>>;
  /**
   * Treats a draft whose identity is already stored as a duplicate, instead of a conflict, even if
   * its content differs.
   */
  readonly firstStands?: boolean;
}

export async function appendEvents(
  { now, ids, holds }: WriteDeps,
  tx: Transaction,
  drafts: readonly EventDraft[],
  { expectedVersions = {}, firstStands }: AppendOptions = {},
): Promise<Appended[]> {
  if (drafts.length === 0) return [];
  const batch = drafts.map((draft) => prepareEvent(draft, ids));

  // Locked before looking for repeats, so that a retry racing the first attempt sees its commit.
  const heads = await lockHeads(tx, new Map(batch.map((event) => [event.stream, event.project])));
  const wanted = batch.flatMap(({ id, identity, causeId }) => [identity && id, causeId]);
  const stored = await selectEventsById(tx, [...new Set(wanted.filter((id) => id !== undefined))]);
  const commitOrder = await readCommitOrder(tx);
  const plan = planAppend(batch, {
    heads,
    stored: await loadArchivedPayloads(tx, stored),
    commitOrder,
    now: now(),
    firstStands,
  });

  // A batch of duplicates skips the version check, because its own first attempt is what moved the stream.
  if (plan.fresh.length === 0) return plan.results;
  for (const [stream, expected] of Object.entries(expectedVersions)) {
    const actual = heads.get(stream)?.version;
    if (actual === expected) continue;
    const found = actual === undefined ? "not in this batch" : `at version ${actual}`;
    const message = `Stream ${stream} is ${found}, not at ${expected}. Read it again, then retry.`;
    throw journalFault("stream_version_mismatch", message);
  }

  await holds?.hold(
    tx,
    plan.fresh.flatMap(({ draft: { id, project, artifacts } }) =>
      artifacts.map((artifact) => ({ holder: id, project, artifact })),
    ),
  );
  await insertEvents(tx, plan.fresh, holds);
  await saveHeads(tx, plan.heads);
  return plan.results;
}

async function insertEvents(
  tx: Transaction,
  fresh: readonly FreshEvent[],
  holds: WriteDeps["holds"],
) {
  const tables = tx.tables<Tables>();
  const inserted = await insertRows<{ id: string }>(
    tx,
    "events",
    fresh.map(({ row }) => row),
    "on conflict (id) do nothing returning id",
  );

  // The stream locks do not cover another transaction using the same identity in another stream.
  const insertedIds = new Set(inserted.map(({ id }) => id));
  const beaten = fresh.find(({ row }) => !insertedIds.has(row.id));
  if (beaten) {
    // The caller may catch this and commit, so the rest of the batch is taken back.
    const others = [...insertedIds];
    await executeInSlices(others, (slice) => tables.deleteFrom("events").where("id", "in", slice));
    await holds?.release(tx, others);
    throw buildConflictFault(beaten.draft, "stream");
  }

  const payloads = fresh.map(({ draft: { id, sealed, payload } }) => ({
    event_id: id,
    ...toPayloadColumns(sealed),
    ...toFilingColumns(payload),
  }));
  await insertRows(tx, "event_payloads", payloads);
}
