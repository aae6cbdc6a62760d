import { insertRows, type Transaction } from "@keelson/database";

export type StreamHead = {
  stream: string;
  project: string;
  version: number;
  hash: string | null;
  commit_order: number;
};

/**
 * Locks each stream until the transaction ends, and creates the streams that are new. Streams are
 * locked in sorted order, so that two batches cannot deadlock. These are row locks, because an
 * import takes thousands.
 */
export async function lockHeads(
  tx: Transaction,
  projectByStream: ReadonlyMap<string, string>,
): Promise<Map<string, StreamHead>> {
  const empty = [...projectByStream]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([stream, project]) => ({ stream, project, version: 0 }));

  const heads = await insertRows<StreamHead>(
    tx,
    "event_streams",
    empty,
    "on conflict (stream) do update set version = event_streams.version returning *",
  );
  return new Map(heads.map((head) => [head.stream, head]));
}

export async function saveHeads(tx: Transaction, heads: readonly StreamHead[]): Promise<void> {
  const changes = ["version", "hash", "commit_order"].map(
    (column) => `${column} = excluded.${column}`,
  );
  await insertRows(tx, "event_streams", heads, `on conflict (stream) do update set ${changes}`);
}
