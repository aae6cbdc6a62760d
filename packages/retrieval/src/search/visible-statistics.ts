import { listSensitivities, Sensitivity, toBatches } from "@keelson/core-contracts";
import { isAmong } from "@keelson/database";
import { sql } from "kysely";
import type { Statistics } from "../query/plan-query.js";
import { readFrequencies, readTotals } from "../storage/statistics.js";
import type { IndexTables } from "../storage/tables.js";
import type { SearchView } from "./candidates.js";
import { selectAdmitted } from "./filter.js";

/*
 * A word's rarity shows in scores, in their order and in which typo is corrected. Counted over the whole project, it
 * would tell a caller how often others have used a word in entries that the caller cannot read.
 */

/** For a caller who is no customer, a term in more entries than this keeps the project's count, which is quick to read. */
const MAX_RECOUNTED = 1000;

export const createProjectStatistics = ({ reader, filter }: SearchView): Statistics => ({
  readTotals: () => readTotals(reader, filter.project),
  readFrequencies: async (tokens) =>
    new Map(
      [...(await readFrequencies(reader, tokens))].map(([token, postings]) => [
        token,
        { postings, entries: postings },
      ]),
    ),
});

/** Counts only the entries that the caller may read, whatever else its filter leaves out. */
export async function createVisibleStatistics(given: SearchView): Promise<Statistics> {
  const { project, endUser, hidden } = given.filter;
  const view = { ...given, filter: { project, endUser, hidden } };
  const whole = createProjectStatistics(view);
  const isCustomer = endUser !== undefined || hidden !== undefined;
  if (!isCustomer && !(await hasHiddenEntries(view))) return whole;

  return {
    readTotals: isCustomer ? () => readCustomerTotals(view) : whole.readTotals,
    async readFrequencies(tokens) {
      const counts = await whole.readFrequencies(tokens);
      const recounted = [...counts].filter(
        ([, one]) => isCustomer || one.postings <= MAX_RECOUNTED,
      );
      for await (const some of toBatches(recounted, 50)) {
        const found = await countEntries(
          view,
          some.map(([token]) => token),
        );
        for (const [at, [token, { postings }]] of some.entries()) {
          const entries = found[at] ?? 0;
          if (entries > 0) counts.set(token, { postings, entries });
          else counts.delete(token);
        }
      }
      return counts;
    },
  };
}

async function countEntries({ reader, scope, filter }: SearchView, tokens: readonly string[]) {
  const counts = tokens.map((token, at) => {
    const count = selectAdmitted(reader, scope, filter, [[token]]).select(sql`count(*)`.as("n"));
    return sql`${count} as ${sql.ref(`n${at}`)}`;
  });
  const { rows } = await sql<Record<string, number>>`select ${sql.join(counts)}`.execute(
    reader.tables(),
  );
  return tokens.map((_, at) => rows[0]?.[`n${at}`]);
}

/** The shared entries and the customer's own are counted apart, so that each count is one range of an index. */
async function readCustomerTotals({ reader, scope, filter }: SearchView) {
  const { endUser } = filter;
  const totals = { entries: 0, terms: 0 };
  for (const whose of endUser === undefined ? [null] : [null, endUser]) {
    const { entries, terms } = await selectAdmitted(reader, scope, filter, "project")
      .where("end_user", whose === null ? "is" : "=", whose)
      .where("term_count", ">", 0)
      .select([
        sql<number>`count(*)`.as("entries"),
        sql<number>`cast(coalesce(sum(term_count), 0) as bigint)`.as("terms"),
      ])
      .executeTakeFirstOrThrow();
    totals.entries += entries;
    totals.terms += terms;
  }
  return totals;
}

/** A caller with no limit by domain or ceiling may read whatever it asks for, an end user's entries too. */
async function hasHiddenEntries({ reader, scope, filter }: SearchView): Promise<boolean> {
  if ((scope.domains ?? "all") !== "all") return true;
  const readable = listSensitivities(scope.sensitivity);
  const above = Sensitivity.options.filter((level) => !readable.includes(level));
  if (above.length === 0) return false;
  const entries = reader
    .tables<IndexTables>()
    .selectFrom("search_entries")
    .select("seq")
    .where("project", "=", filter.project)
    .limit(1);
  const found =
    (await entries.where("end_user", ">=", "").executeTakeFirst()) ??
    (await entries
      .where("end_user", "is", null)
      .where(isAmong("sensitivity", above))
      .executeTakeFirst());
  return found !== undefined;
}
