import { check, getErrorCode, parse } from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import type { z } from "zod";
import { MemoryKind } from "../model/kinds.js";
import { NO_CONFLICTS } from "../writing/conflicts.js";
import { cleanText, draftMemory } from "../writing/remember.js";
import { Statement } from "../writing/statement.js";
import { requireStorable } from "../writing/write.js";
import type { ImportContext } from "./format.js";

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

/** Plans a memory from another store. `commitMemories` stores it. */
export async function importMemory(
  to: ImportContext,
  { key, isId }: ForeignKey,
  said: z.input<typeof Statement>,
) {
  const { project, sensitivity, tally, plan, caller } = to;
  await plan.yieldTurn();
  tally.countRead("memories");
  const checked = check(Statement, { sensitivity, ...said });
  if (!checked.ok) return tally.skip(`whose ${checked.message.replace(/\.$/, "")}`);

  const cleaned = await cleanText<Statement>({
    idempotencyKey: `import 1 ${key}`,
    ...checked.value,
    project,
  }).catch((error) =>
    getErrorCode(error) === "nothing_to_store" ? undefined : Promise.reject(error),
  );
  if (!cleaned) return tally.skip("no text");
  requireStorable(caller, { sensitivity, ...cleaned.value });

  const { fresh } = await draftMemory(to, cleaned.value, {
    imported: true,
    conflicts: NO_CONFLICTS,
  });
  const { endUser, conversation } = fresh.body;
  // All else in the body is from the statement, and so is clean.
  const filed = (await cleanForStorage({ endUser, conversation })).value;
  const witnesses = fresh.body.witnesses.map((one) => ({
    ...one,
    conversation: filed.conversation,
  }));
  const body = parse(MemoryKind.body, { ...fresh.body, ...filed, witnesses }, "memory body");
  await plan.memories.add({ cleaned, fresh: { ...fresh, body }, endUser, isId });
  plan.memoryCount += 1;
}
