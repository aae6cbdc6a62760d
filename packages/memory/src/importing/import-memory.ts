import { check, getErrorCode } from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import type { z } from "zod";
import { loadMemories } from "../model/records.js";
import { findKeyUse } from "../writing/idempotency.js";
import { remember } from "../writing/remember.js";
import { Statement } from "../writing/statement.js";
import type { ImportContext } from "./format.js";
import { REDACTED_EARLIER } from "./tally.js";

const SKIPPED: Readonly<Record<string, string>> = {
  redacted_before: REDACTED_EARLIER,
  rejected_before: "rejected earlier",
  nothing_to_store: "no text",
};

/**
 * Identifies a memory in the store that it comes from. The key must not contain the memory's text,
 * because it survives erasure.
 */
export interface ForeignKey {
  readonly key: string;
  /**
   * The key is the memory's id in that store, so a different text under the same key is an update.
   */
  readonly isId?: true;
}

/** Stores a memory from another store, unless it has since been corrected, forgotten or redacted here. */
export async function importMemory(
  to: ImportContext,
  place: ForeignKey,
  said: z.input<typeof Statement>,
) {
  const { project, sensitivity, tally } = to;
  const checked = check(Statement, { project, sensitivity, ...said });
  if (!checked.ok) return tally.skip(`whose ${checked.message.replace(/\.$/, "")}`);

  try {
    const { duplicate } = await writeImported(to, place, checked.value);
    tally.count(duplicate ? "unchanged" : "imported", "memories", checked.value.project);
  } catch (error) {
    const reason = SKIPPED[getErrorCode(error) ?? ""];
    if (!reason) throw error;
    tally.skip(reason);
  }
}

/** Each text that a foreign key has had gets its own idempotency key. */
async function writeImported(to: ImportContext, { key, isId }: ForeignKey, statement: Statement) {
  const text = (await cleanForStorage(statement.text)).value;
  let earlier: string | undefined;
  for (let turn = 1; ; turn += 1) {
    const keyed = { ...statement, idempotencyKey: `import ${turn} ${key}` };
    const used = await findKeyUse(to, { ...keyed, text });
    if (!used?.isReused) {
      const [old] = await loadMemories(to, isId && earlier ? [earlier] : []);
      const replaces = old?.status === "active" && old.origin === "external" ? old : undefined;
      return remember(to, keyed, { imported: true, replaces });
    }
    earlier = used.receipt.id ?? undefined;
  }
}

export const narrowToEndUser = (to: ImportContext, endUser: string | undefined): ImportContext =>
  endUser === undefined || to.caller.onBehalfOf
    ? to
    : { ...to, caller: { ...to.caller, onBehalfOf: { endUser } } };
