import { coreFault, FULL_GRANT, OWN_APP, toBatches } from "@keelson/core-contracts";
import {
  createPacer,
  definePortableTables,
  executeInSlices,
  insertRows,
  isAmong,
  isListed,
  type Reader,
  type StorePart,
  type Transaction,
} from "@keelson/database";
import type { JournalEvent } from "@keelson/event-store";
import { MESSAGE_TYPES } from "@keelson/memory";
import { analyse } from "@keelson/retrieval";
import type { HistoryDeps } from "../deps.js";
import { Reported } from "../events.js";
import { toReportedEvent } from "../reporting/reported-event.js";
import { buildLabels, hashLabel, label } from "./labels.js";
import { type HistoryTables, migrations } from "./tables.js";

type IndexDeps = Pick<HistoryDeps, "journal" | "schemas">;

/** The most tokens that one batch may index. That takes about a second, during which other writes wait. */
const MAX_TOKENS = 300_000;
/** The process's other requests get a turn after this many. */
const POSTINGS_AT_ONCE = 5000;

/** Events that come together have most of their values in common. */
function memoise<Result>(make: (text: string) => Result) {
  const known = new Map<string, Result>();
  return (text: string) => {
    const result = known.get(text) ?? make(text);
    known.set(text, result);
    return result;
  };
}

/** Works out the tokens of those of these events that apps reported. It needs no transaction. */
export async function buildEntries(
  { schemas }: IndexDeps,
  reader: Reader,
  events: readonly JournalEvent[],
  limit = MAX_TOKENS,
) {
  const termsOfWord = memoise(analyse);
  const termsOf = (text: string) => text.split(" ").flatMap(termsOfWord);
  const tokeniser = memoise((project) => memoise((name) => hashLabel(project, name)));
  const entries = [];
  let room = limit;
  const pace = createPacer();
  for (const event of events) {
    await pace();
    const report = toReportedEvent(event);
    if (!report || report.app === OWN_APP) continue;
    const [{ id: event_id, project, sensitivity, time }, { app, type, endUser }] = [event, report];
    const token = tokeniser(project);
    const tokens = [
      ...new Set([...buildLabels(report, await schemas.find(reader, report), termsOf)].map(token)),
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
  }
  return entries;
}

const toPostings = (tokens: readonly number[], time: number, seq = 0) =>
  tokens.map((token) => ({ token, time, seq }));

/** Stores the entries of events that have none yet. */
export async function addToHistory(
  tx: Transaction,
  entries: Awaited<ReturnType<typeof buildEntries>>,
) {
  const rows = entries.map(({ row }) => row);
  const types = new Map(
    rows.map(({ project, sensitivity, app, type }) => [
      `${app} ${type} ${sensitivity} ${project}`,
      { project, sensitivity, app, type },
    ]),
  );

  const inserted = await insertRows<{ seq: number }>(tx, "history_events", rows, "returning seq");
  // Rows are numbered in the order given, but may be returned in any order.
  const seqs = inserted.map(({ seq }) => seq).sort((a, b) => a - b);
  const postings = entries.flatMap(({ tokens, row: { time } }, at) =>
    toPostings(tokens, time, seqs[at]),
  );
  // Inserting in the order of the primary key is quicker.
  postings.sort((a, b) => a.token - b.token);
  const pace = createPacer();
  for (let at = 0; at < postings.length; at += POSTINGS_AT_ONCE) {
    await insertRows(tx, "history_tokens", postings.slice(at, at + POSTINGS_AT_ONCE));
    await pace();
  }
  // Rows are inserted in sorted order, so that two batches cannot deadlock.
  await insertRows(
    tx,
    "history_types",
    [...types.keys()].sort().flatMap((key) => types.get(key) ?? []),
    "on conflict do nothing",
  );
}

async function removeEntries(tx: Transaction, ids: readonly string[]): Promise<string[]> {
  const tables = tx.tables<HistoryTables>();
  const removed = await executeInSlices(ids, (slice) =>
    tables
      .deleteFrom("history_events")
      .where("event_id", "in", slice)
      .returning(["event_id", "seq", "time", "tokens"]),
  );
  await removePostings(tx, removed);
  return removed.map((row) => row.event_id);
}

/** Indexes these events again. Each keeps its `seq`, and so its order among events of the same time. */
async function refreshEntries(deps: IndexDeps, tx: Transaction, ids: readonly string[]) {
  const tables = tx.tables<HistoryTables>();
  const stored = await executeInSlices(ids, (slice) =>
    tables
      .selectFrom("history_events")
      .select(["event_id", "seq", "time", "tokens"])
      .where("event_id", "in", slice),
  );
  await removePostings(tx, stored);
  const seqs = new Map(stored.map(({ event_id, seq }) => [event_id, seq]));
  const events = await deps.journal.find(tx, FULL_GRANT, [...seqs.keys()]);
  for (const { row, tokens } of await buildEntries(deps, tx, [...events.values()], Infinity)) {
    await tables
      .updateTable("history_events")
      .set({ tokens: row.tokens })
      .where("event_id", "=", row.event_id)
      .execute();
    await insertRows(tx, "history_tokens", toPostings(tokens, row.time, seqs.get(row.event_id)));
  }
}

async function removePostings(
  tx: Transaction,
  entries: readonly { seq: number; time: number; tokens: string }[],
) {
  const tables = tx.tables<HistoryTables>();
  for (const { seq, time, tokens } of entries) {
    const own = isListed(tx, "token", tokens.split(",").map(Number));
    await tables
      .deleteFrom("history_tokens")
      .where(own)
      .where("time", "=", time)
      .where("seq", "=", seq)
      .execute();
  }
}

/** Rebuilds the index of reported events from the journal. */
export async function reindexHistory(deps: IndexDeps, tx: Transaction): Promise<void> {
  const tables = tx.tables<HistoryTables>();
  await tx.dialect.excludeWriters("history_events").execute(tables);
  for (const table of ["history_events", "history_tokens", "history_types"] as const)
    await tables.deleteFrom(table).execute();
  const types = [Reported, ...Object.values(MESSAGE_TYPES)].map(({ type }) => type);
  for await (const events of toBatches(deps.journal.replay(tx, types), 500))
    await addToHistory(tx, await buildEntries(deps, tx, events, Infinity));
}

/**
 * Creates the store part for the index of reported events. List it after the journal's part, whose
 * erasures and redactions it follows.
 */
export const createHistoryPart = (deps: IndexDeps): StorePart => ({
  name: "history",
  migrations,
  async erase(tx, { ids, projects = [] }) {
    await tx
      .tables<HistoryTables>()
      .deleteFrom("history_types")
      .where(isAmong("project", projects))
      .execute();
    return removeEntries(tx, ids);
  },
  async redactText(tx, _, changed) {
    await refreshEntries(deps, tx, changed);
    return [];
  },
  ...definePortableTables({}),
});
