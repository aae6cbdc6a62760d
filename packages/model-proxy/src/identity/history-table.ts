import type { Reader, StorePart, Transaction } from "@keelson/database";
import { definePortableTables, executeInSlices, isAmong } from "@keelson/database";

/** Where each conversation with no id has got to. A row holds keyed digests, and nobody's words. */
export interface HistoryRow {
  run: string;
  project: string;
  conversation: string;
  /** The digests of its latest request's history, joined by spaces, and that of the reply to it. */
  request: string;
  reply: string | null;
  system: string;
  /** The lookup keys of the history without that reply, with it, and with a reference to it. */
  request_key: string | null;
  reply_key: string | null;
  reference_key: string | null;
  updated_at: number;
}

interface Tables {
  conversation_histories: HistoryRow;
}

const KEY_COLUMNS = ["request_key", "reply_key", "reference_key"];

/** After this long, a conversation that goes on is a new run. */
const KEPT_MS = 30 * 86_400_000;

/** More runs than this with one history are no easier to tell apart. */
const MAX_CANDIDATES = 50;

/** The model proxy's one table. It is not exported with the store, since its digests hold only for one key. */
export const modelProxyPart: StorePart = {
  name: "model-proxy",
  migrations: [
    {
      name: "create conversation histories",
      statements: ({ types: { key, integer } }) => [
        `create table conversation_histories (
          run ${key} not null primary key,
          project ${key} not null,
          conversation ${key} not null,
          request text not null,
          reply ${key},
          system ${key} not null,
          request_key ${key},
          reply_key ${key},
          reference_key ${key},
          updated_at ${integer} not null)`,
        ...KEY_COLUMNS.map(
          (column) => `create index conversation_histories_by_${column} on conversation_histories (${column}) where ${column} is not null`,
        ),
        "create index conversation_histories_by_age on conversation_histories (updated_at)",
      ],
    },
  ],
  async erase(tx, { ids, projects = [] }) {
    const rows = tx.tables<Tables>().deleteFrom("conversation_histories").returning("run");
    await executeInSlices(ids, (slice) => rows.where("run", "in", slice));
    await rows.where(isAmong("project", projects)).execute();
    return [];
  },
  ...definePortableTables({}),
};

const selectRows = (reader: Reader) =>
  reader.tables<Tables>().selectFrom("conversation_histories").selectAll();

export const findHistory = (reader: Reader, run: string) =>
  selectRows(reader).where("run", "=", run).executeTakeFirst();

/** The rows whose request or reply has one of these keys. */
export const listHistories = (reader: Reader, keys: readonly string[], now: number) =>
  selectRows(reader)
    .where((eb) => eb.or(KEY_COLUMNS.map((column) => isAmong(column, keys))))
    .where("updated_at", ">", now - KEPT_MS)
    .orderBy("updated_at", "desc")
    .limit(MAX_CANDIDATES)
    .execute();

export async function saveHistory(tx: Transaction, row: HistoryRow): Promise<void> {
  await tx
    .tables<Tables>()
    .insertInto("conversation_histories")
    .values(row)
    .onConflict((conflict) => conflict.column("run").doUpdateSet(row))
    .execute();
}

/** Moves a row on, unless another request has done so since it was read. */
export async function claimHistory(
  tx: Transaction,
  seen: HistoryRow,
  next: HistoryRow,
): Promise<boolean> {
  const rows = tx.tables<Tables>().updateTable("conversation_histories").set(next);
  const claimed = await rows
    .where("run", "=", seen.run)
    .where("request", "=", seen.request)
    .returning("run")
    .execute();
  return claimed.length > 0;
}

export async function deleteOldHistories(tx: Transaction, now: number): Promise<void> {
  await tx
    .tables<Tables>()
    .deleteFrom("conversation_histories")
    .where("updated_at", "<=", now - KEPT_MS)
    .execute();
}
