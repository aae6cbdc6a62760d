import type { Page, Scope } from "@keelson/core-contracts";
import { buildCursorSchema, listSensitivities, parse, toCursor } from "@keelson/core-contracts";
import { isAmong, isListed, matchesScope, type Reader } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { hashLabel, label } from "./labels.js";
import type { HistoryTables } from "./tables.js";

/** Selects the entries of one project that have all of the labels. */
export interface EntrySelection {
  readonly project: string;
  readonly sensitivity: Scope["sensitivity"];
  readonly labels: readonly string[];
  /** Leaves out what belongs to an end user. */
  readonly onlyShared?: boolean;
  readonly since?: number;
  readonly before?: number;
}

export interface Paging {
  readonly order: "newest" | "oldest";
  readonly limit: number;
  readonly cursor?: string;
}

/**
 * How many of each token's newest events are sampled to find the rarest token. Among full samples,
 * the one that reaches furthest back is the rarest.
 */
const SAMPLE = 100;
type Sample = { count: number; reach: number | null };

/**
 * Builds the `from` and `where` of a query that scans the rarest token's events, as `lead`, and
 * looks up the other tokens for each.
 */
async function buildMatchClause(
  reader: Reader,
  { project, sensitivity, labels, onlyShared, since, before }: EntrySelection,
) {
  const inPeriod = [
    since !== undefined && sql`lead.time >= ${since}`,
    before !== undefined && sql`lead.time < ${before}`,
  ];
  const all = (conditions: (RawBuilder<unknown> | false | undefined)[]) =>
    sql.join(
      conditions.filter((one) => typeof one === "object"),
      sql` and `,
    );

  const tokens = [];
  for (const token of new Set(labels.map((name) => hashLabel(project, name)))) {
    const newest = sql`select time from history_tokens lead where ${all([sql`token = ${token}`, ...inPeriod])} order by time desc limit ${SAMPLE}`;
    const sample = sql<Sample>`select count(*) as count, min(time) as reach from (${newest}) found`;
    const [{ count = 0, reach = 0 } = {}] =
      labels.length > 1 ? (await sample.execute(reader.tables())).rows : [];
    tokens.push({ token, count, reach: reach ?? 0 });
  }
  const [rarest, ...others] = tokens
    .sort((a, b) => a.count - b.count || a.reach - b.reach)
    .map(({ token }) => token);

  const entry = rarest === undefined ? "lead" : "entry";
  const conditions = all([
    rarest === undefined
      ? sql`lead.project = ${project}`
      : sql`lead.token = ${rarest} and entry.seq = lead.seq`,
    ...inPeriod,
    ...others.map(
      (token) =>
        sql`exists (select 1 from history_tokens other where other.token = ${token} and other.time = lead.time and other.seq = lead.seq)`,
    ),
    isAmong(`${entry}.sensitivity`, listSensitivities(sensitivity)),
    onlyShared && sql`end_user is null`,
  ]);
  // SQLite keeps the order of a cross join.
  const tables = sql.raw(
    rarest === undefined
      ? "history_events lead"
      : "history_tokens lead cross join history_events entry",
  );
  return sql`from ${tables} where ${conditions}`;
}

/**
 * Selects entries in the order that they happened. Events of the same time are in the order that
 * they were recorded.
 */
export async function selectEntries(
  reader: Reader,
  selection: EntrySelection,
  { order, limit, cursor }: Paging,
): Promise<Page<{ id: string; cursor: string }>> {
  const [direction, beyond] = order === "newest" ? [sql`desc`, sql`<`] : [sql`asc`, sql`>`];
  const position = cursor && sql.join(parse(buildCursorSchema(2), cursor, "cursor"));
  const { rows } = await sql<{ id: string; time: number; seq: number }>`
    select event_id as id, lead.time, lead.seq ${await buildMatchClause(reader, selection)}
    ${position ? sql`and (lead.time, lead.seq) ${beyond} (${position})` : sql``}
    order by lead.time ${direction}, lead.seq ${direction} limit ${limit + 1}`.execute(
    reader.tables(),
  );
  const items = rows
    .slice(0, limit)
    .map(({ id, time, seq }) => ({ id, cursor: toCursor(time, seq) }));
  return { items, cursor: (rows.length > limit && items.at(-1)?.cursor) || null };
}

/** In every time zone, days and hours begin on a quarter of an hour of UTC. */
const QUARTER_HOUR = 900_000;

/** Counts the entries in all, or by app, by type or by quarter of an hour. */
export async function countEntries(
  reader: Reader,
  selection: EntrySelection,
  by?: "app" | "type" | "time",
) {
  const size = sql.lit(QUARTER_HOUR);
  const value =
    by === "time" ? sql`lead.time - (lead.time % ${size} + ${size}) % ${size}` : by && sql.ref(by);
  const { rows } = await sql<{ value: string | number; count: number }>`
    select ${value ?? sql`0`} as value, count(*) as count ${await buildMatchClause(reader, selection)}
    ${value ? sql`group by 1` : sql``}`.execute(reader.tables());
  return rows;
}

export const listEventTypes = (reader: Reader, scope: Scope) =>
  reader
    .tables<HistoryTables>()
    .selectFrom("history_types")
    .select(["project", "app", "type"])
    .distinct()
    .where(matchesScope("history_types", scope))
    .orderBy("app")
    .orderBy("type")
    .execute();

/** Returns the ids, among these, of the events that another event cites. */
export async function filterCitedByEvents(reader: Reader, project: string, ids: readonly string[]) {
  const byToken = new Map(ids.map((id) => [hashLabel(project, label.cites(id)), id]));
  const rows = await reader
    .tables<HistoryTables>()
    .selectFrom("history_tokens")
    .select("token")
    .distinct()
    .where(isListed(reader, "token", [...byToken.keys()]))
    .execute();
  return rows.flatMap(({ token }) => byToken.get(token) ?? []);
}
