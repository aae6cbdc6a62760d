import type { SearchView } from "../search/filter.js";
import { buildAdmissionCondition } from "../search/filter.js";
import type { IndexTables } from "../storage/tables.js";

/** Selects vectors, as `v`, joined to the `seq` of each of their entries that the view admits. */
export const selectAdmittedVectors = ({ reader, scope, filter }: SearchView) =>
  reader
    .tables<IndexTables>()
    .selectFrom("search_vectors as v")
    .innerJoin("search_entries", (join) =>
      join.onRef("search_entries.id", "=", "v.id").onRef("search_entries.digest", "=", "v.digest"),
    )
    .select("search_entries.seq")
    .where(buildAdmissionCondition(scope, filter, "rows"));
