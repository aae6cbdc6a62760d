import { batches, coreFault, FULL_GRANT, OWN_APP } from "@keelson/core-contracts";
import {
  inSlices,
  insertRows,
  isAmong,
  portableTables,
  type StorePart,
  type Transaction,
} from "@keelson/database";
import type { JournalEvent } from "@keelson/event-store";
import { MESSAGE_TYPES } from "@keelson/memory";
import { analyse } from "@keelson/retrieval";
import { sql } from "kysely";
import type { HistoryDeps } from "../deps.js";
import { Reported } from "../events.js";
import { reportIn } from "../reporting/report.js";
import { label, labelsOf, tokenOf } from "./labels.js";
import { migrations, type Tables } from "./tables.js";

type IndexDeps = Pick<HistoryDeps, "journal" | "schemas">;

/** About a second's work, during which no other write gets in. */
const MAX_TOKENS = 300_000;

/** Events that come together have most of their values in common. */
function remembering<Result>(make: (text: string) => Result) {
  const known = new Map<string, Result>();
  return (text: string) => {
    const result = known.get(text) ?? make(text);
    known.set(text, result);
    return result;
  };
}

/** Indexes those of these events that apps reported. They must have no entries yet. */
export async function addToHistory(
  { schemas }: IndexDeps,
  tx: Transaction,
  events: readonly JournalEvent[],
  limit = MAX_TOKENS,
) {
  const termsOfWord = remembering(analyse);
  const termsOf = (text: string) => text.split(" ").flatMap(termsOfWord);
  const tokeniser = remembering((project) => remembering((name) => tokenOf(project, name)));
  const entries = [];
  const types = new Map<string, Tables["history_types"]>();
  let room = limit;
  for (const event of events) {
    const report = reportIn(event);
    if (!report || report.app === OWN_APP) continue;
    const [{ id: event_id, project, sensitivity, time }, { app, type, endUser }] = [event, report];
    const token = tokeniser(project);
    const tokens = [
      ...new Set([...labelsOf(report, await schemas.find(tx, report), termsOf)].map(token)),
    ];
    room -= tokens.length;
    if (room < 0)
      throw coreFault(
        "input_too_large",
        `These events have over ${limit} words and values. Send fewer at once.`,
      );
    const end_user = endUser === undefined ? null : token(label.endUser(endUser));
    entries.push({
      tokens,
      row: { event_id, project, sensitivity, end_user, time, app, type, tokens: tokens.join() },
    });
    types.set(`${app} ${type} ${sensitivity} ${project}`, { project, sensitivity, app, type });
  }

  const inserted = await insertRows<{ seq: number }>(
    tx,
    "history_events",
    entries.map(({ row }) => row),
    "returning seq",
  );
  // They are numbered in the order given, and may be returned in any.
  const seqs = inserted.map(({ seq }) => seq).sort((a, b) => a - b);
  const postings = entries.flatMap(({ tokens, row: { time } }, at) =>
    tokens.map((token) => ({ token, time, seq: seqs[at] })),
  );
  // In the index's own order, which is quicker.
  await insertRows(
    tx,
    "history_tokens",
    postings.sort((a, b) => a.token - b.token),
  );
  // In one order, so that two batches cannot deadlock.
  await insertRows(
    tx,
    "history_types",
    [...types.keys()].sort().flatMap((key) => types.get(key) ?? []),
    "on conflict do nothing",
  );
}

async function remove(tx: Transaction, ids: readonly string[]): Promise<string[]> {
  const tables = tx.tables<Tables>();
  const removed = await inSlices(ids, (slice) =>
    tables
      .deleteFrom("history_events")
      .where("event_id", "in", slice)
      .returning(["event_id", "seq", "time", "tokens"]),
  );
  for (const { seq, time, tokens } of removed) {
    const own = tx.dialect.isInList(
      sql.ref("token"),
      tx.dialect.listOf(tokens.split(",").map(Number)),
    );
    await tables
      .deleteFrom("history_tokens")
      .where(own)
      .where("time", "=", time)
      .where("seq", "=", seq)
      .execute();
  }
  return removed.map((row) => row.event_id);
}

/** Makes the index again from the journal. */
export async function reindexHistory(deps: IndexDeps, tx: Transaction): Promise<void> {
  const tables = tx.tables<Tables>();
  await tx.dialect.excludeWriters("history_events").execute(tables);
  for (const table of ["history_events", "history_tokens", "history_types"] as const)
    await tables.deleteFrom(table).execute();
  const types = [Reported, ...Object.values(MESSAGE_TYPES)].map(({ type }) => type);
  for await (const events of batches(deps.journal.replay(tx, types), 500))
    await addToHistory(deps, tx, events, Infinity);
}

/** It follows the journal's part, whose erasures and changes it is told of. */
export const historyPart = (deps: IndexDeps): StorePart => ({
  name: "history",
  migrations,
  async erase(tx, { ids, projects = [] }) {
    await tx
      .tables<Tables>()
      .deleteFrom("history_types")
      .where(isAmong("project", projects))
      .execute();
    return remove(tx, ids);
  },
  async strike(tx, _, changed) {
    const events = await deps.journal.find(tx, FULL_GRANT, await remove(tx, changed));
    await addToHistory(deps, tx, [...events.values()], Infinity);
    return [];
  },
  ...portableTables({}),
});
