import { matchesDigest } from "@keelson/core-contracts";
import type { IntegrityProblem, IntegrityReport, Reader } from "@keelson/database";
import { sql } from "kysely";
import { payloadOf } from "../event.js";
import { readContent, type StoredContent } from "../storage/payload-columns.js";
import {
  type EventRow,
  parseEventRow,
  scanEvents,
  selectEvents,
} from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";
import {
  deriveErasureStream,
  PayloadErased,
  PayloadReplaced,
  PayloadsExpired,
} from "../writing/erasure-events.js";
import { hashChainRow } from "./hash-chain-row.js";

/** A problem, with its place in the order of recording. */
type OrderedProblem = IntegrityProblem & { readonly seq: number };

/** Names the first bad record of each broken stream. Give it a snapshot if others are writing. */
export async function verify(reader: Reader): Promise<IntegrityReport> {
  const broken = new Map<string, OrderedProblem>();
  let checked = 0;
  let previous: EventRow | undefined;
  const hasExpired = createExpiryCheck(reader);

  for await (const row of scanEvents(reader, selectEvents(reader), ["stream", "version"])) {
    checked += 1;
    const before = previous?.stream === row.stream ? previous : undefined;
    previous = row;
    if (broken.has(row.stream)) continue;
    const found =
      (await checkContent(reader, row, hasExpired)) ?? (await checkLink(reader, row, before));
    if (found) broken.set(row.stream, found);
  }

  for (const [stream, found] of await checkStreamEnds(reader)) {
    if (!broken.has(stream)) broken.set(stream, found);
  }
  // If a whole stream was removed, the only trace is an event whose cause is missing. Any other removal is found above.
  const orphan = broken.size === 0 ? await findFirstOrphan(reader) : undefined;
  if (orphan)
    broken.set(
      orphan.stream,
      describeProblem(orphan, "removed", "has lost the event that caused it"),
    );

  const earliestFirst = [...broken.values()].sort((a, b) => a.seq - b.seq);
  return { checked, problems: earliestFirst.map(({ seq: _, ...problem }) => problem) };
}

/**
 * Returns a check of whether retention erased a row's payload. Rows must be passed stream by
 * stream, in version order.
 */
function createExpiryCheck(reader: Reader) {
  let known: { stream: string; ranges: [number, number][] } | undefined;
  return async ({ stream, version }: EventRow) => {
    if (known?.stream !== stream) {
      const records = await selectEvents(reader)
        .where("stream", "=", deriveErasureStream(stream))
        .where("type", "=", PayloadsExpired.type)
        .execute();
      const ranges = records.flatMap(
        (row) => payloadOf(PayloadsExpired, parseEventRow(row))?.versions ?? [],
      );
      known = { stream, ranges: ranges.sort(([a], [b]) => b - a) };
    }
    const { ranges } = known;
    while ((ranges.at(-1)?.[1] ?? Infinity) < version) ranges.pop();
    return (ranges.at(-1)?.[0] ?? Infinity) <= version;
  };
}

const findFirstOrphan = (reader: Reader) =>
  selectEvents(reader)
    .where("cause_id", "is not", null)
    .where(sql<boolean>`not exists (select 1 from events cause where cause.id = events.cause_id)`)
    .orderBy("seq")
    .limit(1)
    .executeTakeFirst();

function describeProblem(
  row: Pick<EventRow, "id" | "seq" | "stream">,
  kind: IntegrityProblem["kind"],
  what: string,
) {
  const message = `Event ${row.id} in stream ${row.stream} ${what}.`;
  return { kind, record: row.id, message, seq: row.seq };
}

function describeRemoval(stream: string, version: number, seq: number): OrderedProblem {
  const message = `Event number ${version} of stream ${stream} was removed.`;
  return { kind: "removed", record: stream, message, seq };
}

async function checkContent(
  reader: Reader,
  row: EventRow,
  hasExpired: (row: EventRow) => Promise<boolean>,
): Promise<OrderedProblem | undefined> {
  if (hashChainRow(row) !== row.hash) return describeProblem(row, "altered", "was altered");

  let content: StoredContent | undefined;
  try {
    content = readContent(row);
  } catch {
    return describeProblem(row, "altered", "had its payload altered");
  }
  const selectRecords = (type: string) =>
    selectEvents(reader).where("cause_id", "=", row.id).where("type", "=", type);

  if (content) {
    if (matchesDigest(row.digest, content)) return undefined;
    const record = await selectRecords(PayloadReplaced.type)
      .orderBy("version", "desc")
      .executeTakeFirst();
    const digest = record && payloadOf(PayloadReplaced, parseEventRow(record))?.digest;
    const isReplaced = digest !== undefined && matchesDigest(digest, content);
    return isReplaced ? undefined : describeProblem(row, "altered", "had its payload altered");
  }
  if (await hasExpired(row)) return undefined;
  const erasure = await selectRecords(PayloadErased.type).executeTakeFirst();
  return erasure
    ? undefined
    : describeProblem(row, "removed", "lost its payload with no recorded erasure");
}

async function checkLink(reader: Reader, row: EventRow, before?: EventRow) {
  const expected = (before?.version ?? 0) + 1;
  if (row.previous_hash === (before?.hash ?? null)) {
    const inPlace = row.version === expected && row.seq > (before?.seq ?? 0);
    return inPlace ? undefined : describeProblem(row, "reordered", "is out of order");
  }

  const tables = reader.tables<Tables>();
  const inStream = tables.selectFrom("events").where("stream", "=", row.stream);
  const successor = await inStream
    .select("id")
    .where("previous_hash", before ? "=" : "is", before?.hash ?? null)
    .executeTakeFirst();
  if (successor) return describeProblem(row, "reordered", "is out of order");

  // If no event is missing, the previous event must have been rewritten together with its own hash.
  const head = await tables
    .selectFrom("event_streams")
    .select(["version", inStream.select((eb) => eb.fn.countAll<number>().as("n")).as("present")])
    .where("stream", "=", row.stream)
    .executeTakeFirst();
  const complete = row.version === expected && head?.present === head?.version;
  return complete
    ? describeProblem(before ?? row, "altered", "was altered")
    : describeRemoval(row.stream, expected, row.seq);
}

/**
 * Compares each stream's last event with its head row, because a chain that has lost its end is
 * still a valid chain.
 */
async function checkStreamEnds(reader: Reader): Promise<[string, OrderedProblem][]> {
  const tables = reader.tables<Tables>();
  const lastVersion = sql<number>`(select max(version) from events e where e.stream = head.stream)`;
  const mismatched = await tables
    .selectFrom("event_streams as head")
    .leftJoin("events as last", (join) =>
      join.onRef("last.stream", "=", "head.stream").on("last.version", "=", lastVersion),
    )
    .select(["head.stream", "head.version as expected", "last.version", "last.id", "last.seq"])
    .where(
      sql<boolean>`head.version <> coalesce(last.version, 0)
        or coalesce(head.hash, '') <> coalesce(last.hash, '')`,
    )
    .orderBy("head.stream")
    .execute();

  const headless = await tables
    .selectFrom("events")
    .select(["id", "seq", "stream"])
    .where("version", "=", 1)
    .where(sql<boolean>`not exists (select 1 from event_streams s where s.stream = events.stream)`)
    .execute();

  return [
    ...mismatched.map(({ stream, expected, version, id, seq }): [string, OrderedProblem] => [
      stream,
      id === null || seq === null || (version ?? 0) < expected
        ? describeRemoval(stream, (version ?? 0) + 1, seq ?? 0)
        : describeProblem(
            { id, seq, stream },
            "altered",
            "is not the event that its stream ended with",
          ),
    ]),
    ...headless.map((row): [string, OrderedProblem] => [
      row.stream,
      describeProblem(row, "removed", "has lost the record of where its stream ends"),
    ]),
  ];
}
