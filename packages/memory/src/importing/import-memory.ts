import { check, codeOf } from "@keelson/core-contracts";
import type { z } from "zod";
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
 * Stores a memory from another store. `key` names its place there, and never its text, so that what
 * has since been corrected, forgotten or redacted here does not come back.
 */
export async function importMemory(
  to: ImportContext,
  key: string,
  said: z.input<typeof Statement>,
) {
  const { project, sensitivity, tally } = to;
  const checked = check(Statement, { project, sensitivity, ...said });
  if (!checked.ok) return tally.skip(`whose ${checked.message.replace(/\.$/, "")}`);
  const statement = checked.value;

  try {
    const write = (idempotencyKey?: string) =>
      remember(to, { ...statement, idempotencyKey }, { imported: true });
    // That place now holds another text.
    const { duplicate } = await write(`import ${key}`).catch((error) =>
      codeOf(error) === "idempotency_key_reused" ? write() : Promise.reject(error),
    );
    tally.count(duplicate ? "unchanged" : "imported", "memories", statement.project);
  } catch (error) {
    const reason = SKIPPED[codeOf(error) ?? ""];
    if (!reason) throw error;
    tally.skip(reason);
  }
}

export const actingFor = (to: ImportContext, endUser: string | undefined): ImportContext =>
  endUser === undefined || to.caller.onBehalfOf
    ? to
    : { ...to, caller: { ...to.caller, onBehalfOf: { endUser } } };
