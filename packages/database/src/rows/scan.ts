import { type SelectQueryBuilder, sql } from "kysely";

const ROWS_PER_PAGE = 500;

/**
 * Reads every row of a query with flat memory, a page at a time.
 * `columns` must be selected by the query, and unique together.
 */
export async function* scan<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  columns: readonly (keyof Row & string)[],
): AsyncGenerator<Row> {
  const key = sql.join(columns.map((column) => sql.ref(column)));
  const ordered = query.orderBy(sql`${key}`).limit(ROWS_PER_PAGE);

  for (let page = ordered; ; ) {
    const rows: Row[] = await page.execute();
    yield* rows;
    const last = rows[ROWS_PER_PAGE - 1];
    if (!last) return;
    const position = sql.join(columns.map((column) => last[column]));
    page = ordered.where(sql<boolean>`(${key}) > (${position})`);
  }
}
