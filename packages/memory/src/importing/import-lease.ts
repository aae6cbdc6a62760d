import { FULL_GRANT, pause } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { ReadContext } from "../deps.js";
import { TextRedacted } from "../model/events.js";
import type { ImportTables } from "./tables.js";

/*
 * A redaction keeps nothing of the words that it removes, so it cannot reach the part of an import
 * that is stored after it. It therefore waits for the imports that hold a lease.
 */

/** An import that has been silent for this long is taken for dead. */
const LEASE_MS = 3000;
const RENEW_MS = 500;
const MAX_WAIT_MS = 60_000;

/** Leases go by the real time, since they are about processes and not about records. */
export function createImportLease({ database, ids }: ReadContext) {
  const id = ids("imp");
  let renewedAt: number | undefined;
  return {
    get isTaken() {
      return renewedAt !== undefined;
    },
    async renew(tx: Transaction): Promise<void> {
      if (Date.now() - (renewedAt ?? 0) < RENEW_MS) return;
      renewedAt = Date.now();
      await tx
        .tables<ImportTables>()
        .insertInto("import_leases")
        .values({ id, renewed_at: renewedAt })
        .onConflict((conflict) => conflict.column("id").doUpdateSet({ renewed_at: renewedAt }))
        .execute();
    },
    /** Also clears the leases of imports that died. If it fails, this one lapses. */
    async release(): Promise<void> {
      if (renewedAt === undefined) return;
      const clear = (tx: Transaction) =>
        tx
          .tables<ImportTables>()
          .deleteFrom("import_leases")
          .where((eb) => eb("id", "=", id).or("renewed_at", "<", Date.now() - MAX_WAIT_MS))
          .execute();
      await database.transaction(clear, { waitMs: LEASE_MS }).catch(() => {});
    },
  };
}

/** Waits, for a minute at most, until no import is storing anything. */
export async function waitForImports({ reader }: Pick<ReadContext, "reader">): Promise<void> {
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await pause(50)) {
    const leases = await reader
      .tables<ImportTables>()
      .selectFrom("import_leases")
      .selectAll()
      .execute();
    if (leases.every(({ renewed_at }) => Math.abs(Date.now() - renewed_at) > LEASE_MS)) return;
  }
}

/** Whether anything has been redacted in these projects since a time. */
export async function hasRedactionSince(
  { journal, reader }: ReadContext,
  projects: readonly string[],
  since: number,
) {
  const types = ["journal.payload_erased", "journal.payload_replaced", TextRedacted.type];
  for (const project of projects) {
    const { items } = await journal.query(reader, FULL_GRANT, { project, types, since, limit: 1 });
    if (items.length > 0) return true;
  }
  return false;
}
