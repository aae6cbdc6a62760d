import { batches } from "@keelson/core-contracts/internal";
import type { Reader, Transaction } from "@keelson/database";
import { isListed, scan } from "@keelson/database/internal";
import { draft } from "../event.js";
import type { WriteDeps } from "../ports.js";
import type { ChainRow, Tables } from "../storage/tables.js";
import { append } from "../writing/append.js";
import { OWN_EVENTS, PayloadsExpired, recordAbout } from "../writing/erasure-events.js";
import { lockArchive, prune } from "./segments.js";

export type Aged = Pick<ChainRow, "id" | "project" | "stream" | "version" | "sensitivity"> & {
  readonly segment: string | null;
  readonly artifacts: string | null;
};

/** The types that each project has, but for those by which `verify` accounts for what is missing. */
export const typesStored = (reader: Reader) =>
  reader
    .tables<Tables>()
    .selectFrom("events")
    .select(["project", "type"])
    .distinct()
    .where(
      "type",
      "not in",
      OWN_EVENTS.map(({ type }) => type),
    )
    .orderBy("project")
    .orderBy("type")
    .execute();

/** The events of a type from before a time that still have their payloads, some at a time. */
export function aged(
  reader: Reader,
  { project, type, before }: { project: string; type: string; before: number },
): AsyncIterable<Aged[]> {
  const events = reader
    .tables<Tables>()
    .selectFrom("events")
    .innerJoin("event_payloads", "event_id", "id")
    .select([
      "id",
      "project",
      "stream",
      "version",
      "sensitivity",
      "artifacts",
      "segment",
      "time",
      "seq",
    ])
    .where("project", "=", project)
    .where("type", "=", type)
    .where("time", "<", before);
  return batches(scan(events, ["time", "seq"]), 1000);
}

/** Erases payloads with one record for each stream, since one for each event would outweigh them. */
export async function expire(
  deps: WriteDeps,
  tx: Transaction,
  events: readonly Aged[],
  actor: string,
) {
  await lockArchive(tx);
  const deleted = await tx
    .tables<Tables>()
    .deleteFrom("event_payloads")
    .where(
      isListed(
        tx,
        "event_id",
        events.map(({ id }) => id),
      ),
    )
    .returning(["event_id", "segment"])
    .execute();
  await prune(tx, deleted);

  const gone = new Set(deleted.map((row) => row.event_id));
  const byStream = new Map<string, { first: Aged; versions: [number, number][] }>();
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
    draft(PayloadsExpired, { versions }, recordAbout(first, actor)),
  );
  await append(deps, tx, records);
  await deps.holds?.release(tx, [...gone]);
  return [...gone];
}
