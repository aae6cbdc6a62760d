import {
  definePortableTables,
  isListed,
  type StorePart,
  type Transaction,
} from "@keelson/database";

type AnyTables = Record<string, Record<string, string | number>>;

/** The tables whose rows go with a record, each with the column that names the record. */
const DEPENDENT_TABLES = {
  holds: "event_id",
  allowances: "event_id",
  jobs: "subject",
  conversation_histories: "run",
  turn_receipts: "run",
};

/**
 * Stands in for the store parts that only the runtime loads, and deletes what their `erase` would.
 * It goes by the tables that exist, so it also works on a store that an earlier release wrote. A
 * parity test compares the two, and fails when the runtime gains a table.
 */
export const runtimeTablesPart: StorePart = {
  name: "runtime tables",
  migrations: [],
  async erase(tx, { ids }) {
    const tables = tx.tables<AnyTables>();
    for (const [table, column] of Object.entries(DEPENDENT_TABLES))
      if (await hasTable(tx, table))
        await tables
          .deleteFrom(table)
          .where(isListed(tx, column, ids))
          .execute();
    if (await hasTable(tx, "reused_results")) await tables.deleteFrom("reused_results").execute();
    if (await hasTable(tx, "text_signatures")) await eraseSignatures(tx, ids);
    if (!(await hasTable(tx, "history_events"))) return [];

    const entries = tables.deleteFrom("history_events").where(isListed(tx, "event_id", ids));
    const seqs = (await entries.returning("seq").execute()).map(({ seq }) => Number(seq));
    if (seqs.length > 0)
      await tables
        .deleteFrom("history_tokens")
        .where(isListed(tx, "seq", seqs))
        .execute();
    return [];
  },
  ...definePortableTables({}),
};

async function eraseSignatures(tx: Transaction, ids: readonly string[]) {
  const tables = tx.tables<AnyTables>();
  await tables
    .updateTable("signature_epoch")
    .set((eb) => ({ epoch: eb("epoch", "+", 1) }))
    .execute();
  for (const column of ["run", "source"])
    await tables
      .deleteFrom("text_signatures")
      .where(isListed(tx, column, ids))
      .execute();
}

const hasTable = async (tx: Transaction, name: string) =>
  (await tx.dialect.findTable(name).execute(tx.tables())).rows.length > 0;
