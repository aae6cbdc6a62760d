import { FULL_GRANT } from "@keelson/core-contracts";
import { draft, payloadOf } from "@keelson/event-store";
import { eventIdOf } from "@keelson/event-store/internal";
import type { Writing } from "../deps.js";
import { memoryFault } from "../faults.js";
import { WriteAnswered } from "../model/events.js";
import type { Receipt } from "../model/receipt.js";
import { fromArtifact, type StoredMemory } from "../model/records.js";
import { normalised } from "../text/sentences.js";
import type { Statement } from "./statement.js";
import { envelopeFor } from "./write.js";

/* A receipt is kept in its memory's stream. Redaction erases it, and what is left refuses a retry. */

const identityOf = ({ caller }: Writing, key: string) =>
  JSON.stringify(["write", caller.entityId, caller.onBehalfOf?.endUser, key]);

/** What an earlier write with this statement's key got, and whether it said the same. */
export async function keyUsedFor(to: Writing, { project, idempotencyKey: key, text }: Statement) {
  if (key === undefined) return undefined;
  const id = eventIdOf(project, identityOf(to, key));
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
    isSameText: normalised(fromArtifact(written)?.body.text ?? text) === normalised(text),
  };
}

export async function earlierReceipt(to: Writing, statement: Statement) {
  const used = await keyUsedFor(to, statement);
  if (used?.isSameText !== false) return used && ({ ...used.receipt, duplicate: true } as const);
  const message = "idempotencyKey was used for another text. Give each write its own.";
  throw memoryFault("idempotency_key_reused", message);
}

export async function keepReceipt(
  to: Writing,
  { idempotencyKey: key }: Statement,
  memory: StoredMemory,
  receipt: Receipt,
): Promise<void> {
  if (key === undefined) return;
  const envelope = { ...envelopeFor(to, memory), identity: identityOf(to, key) };
  await to.journal.append(to.tx, [draft(WriteAnswered, receipt, envelope)]);
}
