import { maskContent } from "@keelson/core-contracts";
import { isListed, type TextRedaction, type Transaction } from "@keelson/database";
import type { Tables } from "./tables.js";

/** Masks each job's payload as its subject is masked. A job is no record of its own, so no id is returned. */
export async function redactPayloads(
  tx: Transaction,
  { ids, selectMask }: TextRedaction,
): Promise<string[]> {
  const tables = tx.tables<Tables>();
  const jobs = await tables
    .selectFrom("jobs")
    .select(["id", "subject", "payload"])
    .where(isListed(tx, "subject", ids))
    .execute();
  for (const { id, subject, payload } of jobs) {
    const mask = subject === null ? undefined : selectMask(subject);
    if (!mask) continue;
    // The job needs the subject's id to find it.
    const masked = maskContent(undefined, JSON.parse(payload), (text) =>
      text === subject ? text : mask(text),
    );
    if (masked === undefined) continue;
    await tables
      .updateTable("jobs")
      .set({ payload: JSON.stringify(masked) })
      .where("id", "=", id)
      .execute();
  }
  return [];
}
