import { type Scope, sensitivitiesUpTo } from "@keelson/core-contracts";
import { type RawBuilder, sql } from "kysely";
import type { Reader } from "../database.js";

/**
 * The rows of `table` that a scope admits, by its `project` and `sensitivity` columns. Say `isNarrow`
 * where another condition names the rows, or SQLite would still start from the whole project.
 */
export function inScope(
  table: string,
  { projects, sensitivity }: Scope,
  { isNarrow = false } = {},
): RawBuilder<boolean> {
  const levels = isAmong(`${table}.sensitivity`, sensitivitiesUpTo(sensitivity));
  if (projects === "all") return levels;
  const project = `${table}.project`;
  return isNarrow && projects.length > 0
    ? sql`${levels} and ${sql.ref(project)} || '' in (${sql.join(projects)})`
    : sql`${levels} and ${isAmong(project, projects)}`;
}

/** `in`, but an empty list admits nothing, where Postgres would call it a syntax error. */
export function isAmong(column: string, values: readonly string[]): RawBuilder<boolean> {
  return values.length === 0 ? sql`1 = 0` : sql`${sql.ref(column)} in (${sql.join(values)})`;
}

/** `isAmong` for a long list, which goes as one value, so that the statement can be prepared once. */
export function isListed(
  { dialect }: Reader,
  column: string,
  values: readonly (string | number)[],
): RawBuilder<boolean> {
  return dialect.isInList(sql.ref(column), dialect.listOf(values));
}
