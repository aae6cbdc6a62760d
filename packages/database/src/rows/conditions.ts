import { listSensitivities, type Scope, SYSTEM_PROJECT } from "@keelson/core-contracts";
import { type RawBuilder, sql } from "kysely";
import type { Reader } from "../database.js";

/**
 * An SQL condition for the rows of `table` that a scope admits, by their `project` and
 * `sensitivity` columns. Set `isNarrow` when another condition selects few rows, or SQLite would
 * still scan the whole project's index.
 */
export function matchesScope(
  table: string,
  { projects, sensitivity }: Scope,
  { isNarrow = false } = {},
): RawBuilder<boolean> {
  const levels = isAmong(`${table}.sensitivity`, listSensitivities(sensitivity));
  if (projects === "all") return levels;
  const project = `${table}.project`;
  return isNarrow && projects.length > 0
    ? sql`${levels} and ${sql.ref(project)} || '' in (${sql.join(projects)})`
    : sql`${levels} and ${isAmong(project, projects)}`;
}

/**
 * Lists, in order of name, the users' projects in which a scope admits a row of `table`. It steps
 * along an index on `project`, because `distinct` would read every row.
 */
export async function listProjectsInScope(
  reader: Reader,
  table: string,
  scope: Scope,
): Promise<string[]> {
  const found: string[] = [];
  for (;;) {
    const next = await reader
      .tables<Record<string, { project: string }>>()
      .selectFrom(table)
      .select("project")
      .where("project", ">", found.at(-1) ?? "")
      .where(matchesScope(table, scope))
      .orderBy("project")
      .limit(1)
      .executeTakeFirst();
    if (!next) return found.filter((project) => project !== SYSTEM_PROJECT);
    found.push(next.project);
  }
}

/** An SQL `in` condition. An empty list matches nothing, where Postgres would report a syntax error. */
export function isAmong(column: string, values: readonly string[]): RawBuilder<boolean> {
  return values.length === 0 ? sql`1 = 0` : sql`${sql.ref(column)} in (${sql.join(values)})`;
}

/** Like `isAmong`, for a long list. The list is bound as one value, so that the statement can be prepared once. */
export function isListed(
  { dialect }: Reader,
  column: string,
  values: readonly (string | number)[],
): RawBuilder<boolean> {
  return dialect.isInList(sql.ref(column), dialect.listOf(values));
}
