import { FULL_GRANT } from "@keelson/core-contracts";
import { deriveEventId, draft, payloadOf } from "@keelson/event-store";
import type { WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { WriteAnswered } from "../model/events.js";
import type { WriteReceipt } from "../model/receipt.js";
import { type StoredMemory, toStoredArtifact } from "../model/records.js";
import { normaliseText } from "../text/sentences.js";
import type { Statement } from "./statement.js";
import { buildEnvelope } from "./write.js";

/*
 * A receipt is stored in its memory's stream. Redaction erases the receipt, and the emptied event
 * then refuses a retry.
 */

const toWriteIdentity = ({ caller }: WriteContext, key: string) =>
  JSON.stringify(["write", caller.entityId, caller.onBehalfOf?.endUser, key]);

/**
 * Finds the receipt of an earlier write with this idempotency key, and whether that write had the
 * same text.
 */
export async function findKeyUse(
  to: WriteContext,
  { project, idempotencyKey: key, text }: Statement,
) {
  if (key === undefined) return undefined;
  const id = deriveEventId(project, toWriteIdentity(to, key));
  const event = (await to.journal.find(to.tx, FULL_GRANT, [id])).get(id);
  if (!event) return undefined;

  const receipt = payloadOf(WriteAnswered, event);
  if (!receipt) throw memoryFault("redacted_before", "What this key stored has been redacted.");
  const written = await to.artifacts.get(
    to.tx,
    FULL_GRANT,
    event.stream,
    event.artifacts[0]?.version,
  );
  return {
    receipt,
    isSameText: normaliseText(toStoredArtifact(written)?.body.text ?? text) === normaliseText(text),
  };
}

export async function findEarlierReceipt(to: WriteContext, statement: Statement) {
  const used = await findKeyUse(to, statement);
  if (used?.isSameText !== false) return used && ({ ...used.receipt, duplicate: true } as const);
  const message = "idempotencyKey was used for another text. Give each write its own.";
  throw memoryFault("idempotency_key_reused", message);
}

export async function storeReceipt(
  to: WriteContext,
  { idempotencyKey: key }: Statement,
  memory: StoredMemory,
  receipt: WriteReceipt,
): Promise<void> {
  if (key === undefined) return;
  const envelope = { ...buildEnvelope(to, memory), identity: toWriteIdentity(to, key) };
  await to.journal.append(to.tx, [draft(WriteAnswered, receipt, envelope)]);
}
