import type { Migration, Reader, RowChange, StorePart } from "@keelson/database";
import { executeInSlices, isAmong } from "@keelson/database";
import type { RunStores } from "@keelson/runs";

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
  reader
    .tables<Tables>()
    .selectFrom("conversation_histories")
    .selectAll()
    // SQLite would prepare the statement anew each time for a limit that is bound.
    .limit((eb) => eb.lit(MAX_POINTS));

const table = "conversation_histories";

/** Adds every point that is still to be written, so the caller applies its conditions again. */
const readPoints = ({ spool }: RunStores, query: { execute(): Promise<HistoryPoint[]> }) =>
  spool?.readRows(table, ["trail", "run"], () => query.execute()) ?? query.execute();

const byNewest = (a: HistoryPoint, b: HistoryPoint) => b.created_at - a.created_at;

export async function listRunPoints(stores: RunStores, run: string) {
  const query = selectPoints(stores.database).where("run", "=", run).orderBy("created_at", "desc");
  return (await readPoints(stores, query)).filter((point) => point.run === run).sort(byNewest);
}

/** The points that agree with these digests, newest digest first, as far as both go. */
export async function listMatchingPoints(
  stores: RunStores,
  digests: readonly string[],
  { now, isNewestFirst }: { now: number; isNewestFirst: boolean },
): Promise<HistoryPoint[]> {
  const trail = digests.join("");
  const shorter = digests.map((_, at) => digests.slice(0, at + 1).join(""));
  const query = selectPoints(stores.database)
    .where((eb) =>
      eb.or([eb.between("trail", trail, trail + END_OF_TRAIL), isAmong("trail", shorter)]),
    )
    .$if(isNewestFirst, (some) => some.orderBy("created_at", "desc"));
  const points = (await readPoints(stores, query)).filter(
    (point) => point.trail.startsWith(trail) || shorter.includes(point.trail),
  );
  if (isNewestFirst) points.sort(byNewest);
  // A full list stays full, since it shows that there may be more.
  return points.filter(
    ({ created_at }) => points.length >= MAX_POINTS || created_at > now - KEPT_MS,
  );
}

export const draftPoints = (points: HistoryPoint[]): RowChange => ({ table, insert: points });

/** Changes a point, unless another request has done so since it was read. */
export const draftPointUpdate = (
  { trail, run, next }: HistoryPoint,
  set: Partial<HistoryPoint>,
): RowChange => ({ table, update: { trail, run, next }, set });

export const draftOldPointsDeletion = (now: number): RowChange => ({
  table,
  delete: {},
  upTo: ["created_at", now - KEPT_MS],
});
