import type { Page } from "@keelson/core-contracts";
import { buildCursorSchema, parse, toCursor } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { sql } from "kysely";
import { z } from "zod";
import type { Hit } from "../entry.js";
import type { IndexTables } from "../storage/tables.js";
import {
  buildAdmissionCondition,
  type EntryFilter,
  type IndexScope,
  selectAdmitted,
} from "./filter.js";

/** A request to list entries by filter alone, with no query. */
export interface BrowseRequest extends EntryFilter {
  /** The size of a page. By default, every entry is returned. */
  readonly limit?: number;
  readonly cursor?: string;
  /** Other projects, whose entries are listed among this one's. */
  readonly siblings?: readonly string[];
}

const Position = z.object({ cursor: buildCursorSchema(2).optional() });

/** Lists entries by filter alone, newest first. */
export async function browse(reader: Reader, scope: IndexScope, request: BrowseRequest) {
  const { limit = Number.MAX_SAFE_INTEGER - 1 } = request;
  const { cursor } = parse(Position, request);
  const rows = await selectListed(reader, scope, request)
    .select(["seq", "id", "version", "span_start as start", "span_end as end", "time"])
    .$if(cursor !== undefined, (query) =>
      query.where(sql<boolean>`(time, seq) < (${sql.join(cursor ?? [])})`),
    )
    .orderBy("time", "desc")
    .orderBy("seq", "desc")
    .limit(limit + 1)
    .execute();

  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(({ seq: _, ...hit }) => ({ ...hit, score: 0 })),
    cursor: last ? toCursor(last.time, last.seq) : null,
  } satisfies Page<Hit>;
}

function selectListed(reader: Reader, scope: IndexScope, request: BrowseRequest) {
  const { project, facets, siblings = [] } = request;
  if (siblings.length === 0)
    return selectAdmitted(reader, scope, request, facets?.length ? [] : "project");
  const conditions = [project, ...siblings].map(
    (one) => sql`(${buildAdmissionCondition(scope, { ...request, project: one }, "project")})`,
  );
  return reader
    .tables<IndexTables>()
    .selectFrom("search_entries")
    .where(sql<boolean>`(${sql.join(conditions, sql` or `)})`);
}
