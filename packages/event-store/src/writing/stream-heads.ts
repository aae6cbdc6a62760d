import { inSlices, type Transaction } from "@keelson/database";
import type { Tables } from "../storage/tables.js";

export interface Head {
  stream: string;
  project: string;
  version: number;
  hash: string | null;
  commit_order: number;
}

/**
 * Locks each stream until the transaction ends, creating the ones that are new. Sorted, so that
 * two batches over the same streams cannot deadlock. Row locks, because an import takes thousands.
 */
export async function lockHeads(
  tx: Transaction,
  projectByStream: ReadonlyMap<string, string>,
): Promise<Map<string, Head>> {
  const empty = [...projectByStream]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([stream, project]) => ({ stream, project, version: 0 }));

  const heads = await inSlices(empty, (slice) =>
    tx
      .tables<Tables>()
      .insertInto("event_streams")
      .values(slice)
      .onConflict((conflict) =>
        conflict
          .column("stream")
          .doUpdateSet((eb) => ({ version: eb.ref("event_streams.version") })),
      )
      .returningAll(),
  );
  return new Map(heads.map((head) => [head.stream, head]));
}

export async function saveHeads(tx: Transaction, heads: readonly Head[]): Promise<void> {
  await inSlices(heads, (slice) =>
    tx
      .tables<Tables>()
      .insertInto("event_streams")
      .values(slice)
      .onConflict((conflict) =>
        conflict.column("stream").doUpdateSet((eb) => ({
          version: eb.ref("excluded.version"),
          hash: eb.ref("excluded.hash"),
          commit_order: eb.ref("excluded.commit_order"),
        })),
      ),
  );
}
