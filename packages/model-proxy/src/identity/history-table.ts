import type { Migration, Reader, StorePart, Transaction } from "@keelson/database";
import { executeInSlices, isAmong } from "@keelson/database";

/** A point that a conversation with no id has reached: a request, or the reply to one. It holds keyed digests, and nobody's words. */
export interface HistoryPoint {
  /** The digests of the history up to here, newest first, so that a history with its start cut off is a prefix of it. */
  trail: string;
  run: string;
  project: string;
  conversation: string;
  /** For a request, the digest of its system messages. Null for a reply. */
  system: string | null;
  /** The digest of what the client sent next, or `CONTESTED`. Null until a client has gone on from here. */
  next: string | null;
  created_at: number;
}

/** Nobody has gone on from this point, but it can no longer be told from another run's. */
export const CONTESTED = "contested";

/** Ends a trail that holds all that its client sent. It sorts after every digest. */
export const END_OF_TRAIL = "x";

/** A point that this many conversations have reached identifies none of them. */
export const MAX_POINTS = 50;

/** After this long, a conversation that goes on is a new run. */
const KEPT_MS = 30 * 86_400_000;

interface Tables {
  conversation_histories: HistoryPoint;
}

export const createHistoryTable: Migration = {
  name: "create conversation histories",
  statements: ({ types: { key, integer } }) => [
    `create table conversation_histories (
          trail ${key} not null,
          run ${key} not null,
          project ${key} not null,
          conversation ${key} not null,
          system ${key},
          next ${key},
          created_at ${integer} not null,
          primary key (trail, run))`,
    "create index conversation_histories_by_run on conversation_histories (run, created_at)",
    "create index conversation_histories_by_age on conversation_histories (created_at)",
  ],
};

export const erasePoints: StorePart["erase"] = async (tx, { ids, projects = [] }) => {
  const rows = tx.tables<Tables>().deleteFrom("conversation_histories").returning("run");
  await executeInSlices(ids, (slice) => rows.where("run", "in", slice));
  await rows.where(isAmong("project", projects)).execute();
  return [];
};

const selectPoints = (reader: Reader) =>
  reader.tables<Tables>().selectFrom("conversation_histories").selectAll().limit(MAX_POINTS);

export const listRunPoints = (reader: Reader, run: string) =>
  selectPoints(reader).where("run", "=", run).orderBy("created_at", "desc").execute();

/** The points that agree with these digests, newest digest first, as far as both go. */
export async function listMatchingPoints(
  reader: Reader,
  digests: readonly string[],
  { now, isNewestFirst }: { now: number; isNewestFirst: boolean },
): Promise<HistoryPoint[]> {
  const trail = digests.join("");
  const shorter = digests.map((_, at) => digests.slice(0, at + 1).join(""));
  const points = await selectPoints(reader)
    .where((eb) =>
      eb.or([eb.between("trail", trail, trail + END_OF_TRAIL), isAmong("trail", shorter)]),
    )
    .$if(isNewestFirst, (query) => query.orderBy("created_at", "desc"))
    .execute();
  // A full list stays full, since it shows that there may be more.
  return points.filter(
    ({ created_at }) => points.length === MAX_POINTS || created_at > now - KEPT_MS,
  );
}

export async function savePoints(tx: Transaction, points: HistoryPoint[]): Promise<void> {
  if (points.length === 0) return;
  await tx
    .tables<Tables>()
    .insertInto("conversation_histories")
    .values(points)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Changes a point, unless another request has done so since it was read. */
export async function updatePoint(
  tx: Transaction,
  { trail, run, next }: HistoryPoint,
  change: Partial<HistoryPoint>,
): Promise<boolean> {
  const changed = await tx
    .tables<Tables>()
    .updateTable("conversation_histories")
    .set(change)
    .where((eb) => eb.and({ trail, run, next }))
    .returning("run")
    .execute();
  return changed.length > 0;
}

export async function deleteOldPoints(tx: Transaction, now: number): Promise<void> {
  await tx
    .tables<Tables>()
    .deleteFrom("conversation_histories")
    .where("created_at", "<=", now - KEPT_MS)
    .execute();
}
