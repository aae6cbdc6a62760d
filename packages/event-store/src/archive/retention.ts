import { toBatches } from "@keelson/core-contracts";
import { isListed, type Reader, scan, type Transaction } from "@keelson/database";
import { draft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import type { ChainRow, Tables } from "../storage/tables.js";
import { appendEvents } from "../writing/append.js";
import { buildErasureEnvelope, OWN_TYPES, PayloadsExpired } from "../writing/erasure-events.js";
import { lockArchive, pruneSegments } from "./segments.js";

/** An event that is old enough for retention to archive or erase its payload. */
export type AgedEvent = Pick<ChainRow, "id" | "project" | "stream" | "version" | "sensitivity"> & {
  readonly segment: string | null;
  readonly artifacts: string | null;
};

/** Lists each project's event types, except the journal's records of erasure, which `verify` needs. */
export const listStoredTypes = (reader: Reader) =>
  reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["project", "type"])
    .distinct()
    .where("type", "not in", OWN_TYPES)
    .orderBy("project")
    .orderBy("type")
    .execute();

/** Reads, in batches, the events of one type that happened before a time and still have their payloads. */
export function readAgedEvents(
  reader: Reader,
  { project, type, before }: { project: string; type: string; before: number },
): AsyncIterable<AgedEvent[]> {
  const events = reader
    .tables<Tables>()
    .selectFrom("events")
    .innerJoin("event_payloads", "event_id", "id")
    .select(["id", "project", "stream", "version", "sensitivity", "artifacts", "segment"])
    .select(["time", "seq"])
    .where("project", "=", project)
    .where("type", "=", type)
    .where("time", "<", before);
  return toBatches(scan(events, ["time", "seq"]), 1000);
}

/**
 * Erases payloads, and journals one record for each stream. A record for each event would take more
 * space than it frees.
 */
export async function expirePayloads(
  deps: WriteDeps,
  tx: Transaction,
  events: readonly AgedEvent[],
  actor: string,
) {
  await lockArchive(tx);
  const ids = events.map(({ id }) => id);
  const deleted = await tx
    .tables<Tables>()
    .deleteFrom("event_payloads")
    .where(isListed(tx, "event_id", ids))
    .returning(["event_id", "segment"])
    .execute();
  await pruneSegments(tx, deleted);

  const gone = new Set(deleted.map((row) => row.event_id));
  const byStream = new Map<string, { first: AgedEvent; versions: [number, number][] }>();
  for (const event of events
    .filter(({ id }) => gone.has(id))
    .sort((a, b) => a.version - b.version)) {
    const { first = event, versions = [] } = byStream.get(event.stream) ?? {};
    const last = versions.at(-1);
    if (last?.[1] === event.version - 1) last[1] = event.version;
    else versions.push([event.version, event.version]);
    byStream.set(event.stream, { first, versions });
  }
  const records = [...byStream.values()].map(({ first, versions }) =>
    draft(PayloadsExpired, { versions }, buildErasureEnvelope(first, actor)),
  );
  await appendEvents(deps, tx, records);
  await deps.holds?.release(tx, [...gone]);
  return [...gone];
}
