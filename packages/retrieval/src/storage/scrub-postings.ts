import { type Database, writeInSteps } from "@keelson/database";
import { sql } from "kysely";

/**
 * Rewrites whatever may still spell out the tokens of removed entries. FTS5 keys each page by a
 * prefix of its first token, and that key survives the token's removal. So all segments are merged
 * into a new one, some pages at a time: https://sqlite.org/fts5.html#the_merge_command.
 */
export async function scrubPostings(database: Database): Promise<void> {
  if (database.dialect.fullText !== "fts5") return;
  let hasBegun = false;
  await writeInSteps(database, async (tx, pages) => {
    const run = (statement: string) => sql.raw(statement).execute(tx.tables());
    const command = (name: string, value: number) =>
      run(`insert into search_postings (search_postings, rank) values ('${name}', ${value})`);
    const countChanges = async () =>
      Number(
        (await sql<{ n: number }>`select total_changes() as n`.execute(tx.tables())).rows[0]?.n,
      );

    if (!hasBegun) {
      hasBegun = true;
      // With a higher number, a few new segments make a step do nothing, as if the merge had ended.
      await command("usermerge", 2);
      // The temporary row ensures that there is something to merge.
      await run("insert into search_postings (rowid, tokens) values (0, 'x')");
      await command("merge", -1);
      await run(
        "insert into search_postings (search_postings, rowid, tokens) values ('delete', 0, 'x')",
      );
      return true;
    }
    const before = await countChanges();
    await command("merge", pages);
    // The command itself counts as one change.
    return (await countChanges()) - before > 1;
  });
}
