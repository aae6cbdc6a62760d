import type { Page } from "@keelson/core-contracts";
import { buildCursorSchema, parse, toCursor } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { sql } from "kysely";
import { z } from "zod";
import type { Hit } from "../entry.js";
import { type EntryFilter, type IndexScope, selectAdmitted } from "./filter.js";

/** A request to list entries by filter alone, with no query. */
export interface BrowseRequest extends EntryFilter {
  /** The size of a page. By default, every entry is returned. */
  readonly limit?: number;
  readonly cursor?: string;
}

const Position = z.object({ cursor: buildCursorSchema(2).optional() });

/** Lists entries by filter alone, newest first. */
export async function browse(reader: Reader, scope: IndexScope, request: BrowseRequest) {
  const { limit = Number.MAX_SAFE_INTEGER - 1 } = request;
  const { cursor } = parse(Position, request);
  const rows = await selectAdmitted(reader, scope, request, request.facets?.length ? [] : "project")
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
