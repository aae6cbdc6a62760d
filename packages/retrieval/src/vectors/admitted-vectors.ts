import type { View } from "../search/candidates.js";
import { admission } from "../search/filter.js";
import type { Tables } from "../storage/tables.js";

/** Vectors, as `v`, with the `seq` of each entry of theirs that the view admits. */
export const admittedVectors = ({ reader, scope, filter }: View) =>
  reader
    .tables<Tables>()
    .selectFrom("search_vectors as v")
    .innerJoin("search_entries", (join) =>
      join.onRef("search_entries.id", "=", "v.id").onRef("search_entries.digest", "=", "v.digest"),
    )
    .select("search_entries.seq")
    .where(admission(scope, filter, "rows"));
