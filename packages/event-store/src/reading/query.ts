import type { Page, Scope } from "@keelson/core-contracts";
import {
  allows,
  buildCursorSchema,
  Id,
  isWithinCeiling,
  Name,
  parse,
  shareLookups,
  toCursor,
} from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { compileOnce, isAmong, matchesScope } from "@keelson/database";
import { sql } from "kysely";
import { z } from "zod";
import { loadArchivedPayloads } from "../archive/segments.js";
import type { JournalEvent } from "../event.js";
import {
  parseEventRow,
  scanEvents,
  selectEvents,
  selectEventsById,
} from "../storage/select-events.js";
import type { Tables } from "../storage/tables.js";

const EventQuery = z.strictObject({
  project: Name.optional(),
  types: z.array(Id).max(500).readonly().optional(),
  /** Leaves out a family of types, such as `app/*`. */
  without: z.string().endsWith("*").optional(),
  stream: Id.optional(),
  actors: z.array(Id).max(500).readonly().optional(),
  correlationId: Id.optional(),
  causeId: Id.optional(),
  digest: Id.optional(),
  /** From this time, up to but not including `before`. */
  since: z.int().optional(),
  before: z.int().optional(),
  /** This event's cause, that one's cause, and so on. */
  ancestorsOf: Id.optional(),
  /** Everything that this event caused, directly or not. */
  descendantsOf: Id.optional(),
  order: z.enum(["oldest", "newest"]).default("oldest"),
  limit: z.int().min(1).max(1000).default(100),
  cursor: buildCursorSchema(2).optional(),
});
/** The filters and paging of `journal.query`. An event must match every filter that is given. */
export type EventQuery = z.input<typeof EventQuery>;

/** An event, and the cursor from which a query continues after it. */
export interface EventWithCursor {
  readonly event: JournalEvent;
  readonly cursor: string;
}

/**
 * Ordered by when events happened, and equal times by when they were recorded. One `stream` comes in the
 * order of its chain, so that its newest event is its last even if the clock has been set back.
 */
export async function queryEvents(
  reader: Reader,
  scope: Scope,
  input: EventQuery,
): Promise<Page<JournalEvent>> {
  const filter = parse(EventQuery, input);
  const { items, cursor } = await readPage(
    reader,
    scope,
    filter,
    filter.stream ? "version" : "time",
  );
  return { items: items.map(({ event }) => event), cursor };
}

/** Like `queryEvents`, with a cursor for each event. */
export const queryEventsWithCursors = async (
  reader: Reader,
  scope: Scope,
  input: Omit<EventQuery, "stream">,
) => readPage(reader, scope, parse(EventQuery, input), "time");

async function readPage(
  reader: Reader,
  scope: Scope,
  filter: z.output<typeof EventQuery>,
  by: "time" | "version",
): Promise<Page<EventWithCursor>> {
  const direction = filter.order === "oldest" ? "asc" : "desc";
  const beyond = sql.raw(filter.order === "oldest" ? ">" : "<");

  const isNarrow = Boolean(
    filter.stream ??
      filter.correlationId ??
      filter.causeId ??
      filter.digest ??
      filter.ancestorsOf ??
      filter.descendantsOf,
  );
  const inProject =
    filter.project &&
    matchesScope("events", { ...scope, projects: [filter.project] }, { isNarrow });

  const isByTypeAlone = filter.types && !isNarrow && !filter.project && scope.projects === "all";

  const conditions = [
    inProject,
    isByTypeAlone && isInAnyProject,
    filter.types && isAmong("type", filter.types),
    filter.without && sql<boolean>`not ${isInFamily(filter.without)}`,
    filter.stream && sql<boolean>`stream = ${filter.stream}`,
    filter.actors && isAmong("actor", filter.actors),
    filter.correlationId && sql<boolean>`correlation_id = ${filter.correlationId}`,
    filter.causeId && sql<boolean>`cause_id = ${filter.causeId}`,
    filter.digest &&
      sql<boolean>`substr(digest, 1, 8) = ${filter.digest.slice(0, 8)} and digest = ${filter.digest}`,
    filter.since !== undefined && sql<boolean>`time >= ${filter.since}`,
    filter.before !== undefined && sql<boolean>`time < ${filter.before}`,
    filter.ancestorsOf && isAncestorOf(filter.ancestorsOf),
    filter.descendantsOf && isDescendantOf(filter.descendantsOf),
    filter.cursor && sql<boolean>`(${sql.ref(by)}, seq) ${beyond} (${sql.join(filter.cursor)})`,
  ].filter((condition) => typeof condition === "object");

  const rows = await selectEvents(reader)
    .where((eb) => eb.and([matchesScope("events", scope, { isNarrow }), ...conditions]))
    .orderBy(by, direction)
    .orderBy("seq", direction)
    .limit(filter.limit + 1)
    .execute();

  const page = await loadArchivedPayloads(reader, rows.slice(0, filter.limit));
  const items = page.map((row) => ({
    event: parseEventRow(row),
    cursor: toCursor(row[by], row.seq),
  }));
  return { items, cursor: (rows.length > filter.limit && items.at(-1)?.cursor) || null };
}

/**
 * An SQL condition that is true of every event. It lists the projects, so that a query by type
 * alone can use the index on project and type.
 */
const isInAnyProject = sql<boolean>`project in (
  with recursive each_project(name) as (
    select min(project) from events
    union all select (select min(project) from events where project > name)
      from each_project where name is not null)
  select name from each_project)`;

const isInFamily = (family: string) =>
  sql<boolean>`(substr(type, 1, ${sql.lit(family.length - 1)}) = ${family.slice(0, -1)})`;

const isAncestorOf = (id: string) => sql<boolean>`id in (
  with recursive line(id) as (
    select cause_id from events where id = ${id}
    union select e.cause_id from events e join line on e.id = line.id)
  select id from line)`;

const isDescendantOf = (id: string) => sql<boolean>`id in (
  with recursive line(id) as (
    select id from events where cause_id = ${id}
    union select e.id from events e join line on e.cause_id = line.id)
  select id from line)`;

const Ids = z.array(Id);

/** The events with these ids that exist and are in scope. */
export async function findEvents(reader: Reader, scope: Scope, ids: readonly string[]) {
  const rows = (await selectEventsById(reader, parse(Ids, ids))).filter(
    ({ project, sensitivity }) =>
      allows(scope.projects, project) && isWithinCeiling(scope.sensitivity, sensitivity),
  );
  return new Map(
    (await loadArchivedPayloads(reader, rows)).map((row) => [row.id, parseEventRow(row)]),
  );
}

/** Returns the ids, among these, that belong to a stored event, even an erased one. It reads no payload. */
export async function findStoredIds(reader: Reader, ids: readonly string[]): Promise<Set<string>> {
  const wanted = new Set(ids);
  const rows = ids.length > 0 ? await selectSharedIds(reader, ids) : [];
  return new Set(rows.map(({ id }) => id).filter((id) => wanted.has(id)));
}

const selectSharedIds = shareLookups((reader: Reader, ids: readonly string[]) =>
  selectIds(reader, reader.dialect.listOf(ids)),
);

const selectIds = compileOnce((reader, ids: unknown) =>
  reader
    .tables<Tables>()
    .selectFrom("events")
    .select("id")
    .where(reader.dialect.isInList(sql.ref("id"), ids)),
);

/** One stream in the order of its chain: all of it, or from one version to another. */
export async function* readStream(
  reader: Reader,
  scope: Scope,
  stream: string,
  { from = 1, to = Number.MAX_SAFE_INTEGER }: { from?: number; to?: number } = {},
): AsyncIterable<JournalEvent> {
  const events = selectEvents(reader)
    .where("stream", "=", parse(Id, stream))
    .where((eb) => eb.between("version", from, to))
    .where(matchesScope("events", scope, { isNarrow: true }));
  for await (const row of scanEvents(reader, events, ["version"])) yield parseEventRow(row);
}

/** Reads every event of these types or families, in commit order. It is for rebuilding state in one transaction. */
export async function* replayEvents(reader: Reader, types: readonly string[]) {
  const families = types.filter((type) => type.endsWith("*")).map(isInFamily);
  const events = selectEvents(reader).where(({ or }) => or([isAmong("type", types), ...families]));
  for await (const row of scanEvents(reader, events, ["commit_order", "seq"]))
    yield parseEventRow(row);
}
