import { FULL_GRANT, sha256 } from "@keelson/core-contracts";
import { deriveEventId, draft, payloadOf } from "@keelson/event-store";
import type { WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { WriteAnswered } from "../model/events.js";
import type { WriteReceipt } from "../model/receipt.js";
import { type StoredMemory, toStoredArtifact } from "../model/records.js";
import { normaliseText } from "../text/sentences.js";
import { idempotencyKeys } from "./idempotency-keys.js";
import type { Statement } from "./statement.js";
import { buildEnvelope } from "./write.js";

/*
 * A statement's key never expires, because import and learning use one to write nothing twice. It
 * commits with its memory under the project's lock, so it needs no claim.
 */

function identifyKey({ caller }: WriteContext, { project, idempotencyKey }: Statement) {
  const owner = [caller.entityId, caller.onBehalfOf?.endUser];
  const identity = JSON.stringify(["write", ...owner, idempotencyKey]);
  return { identity, id: deriveEventId(project, identity) };
}

const hashText = (id: string, text: string) => sha256(`${id} ${normaliseText(text)}`);

/** Finds the receipt of an earlier write with this key, and whether that write had another text. */
export async function findKeyUse(to: WriteContext, statement: Statement) {
  if (statement.idempotencyKey === undefined) return undefined;
  const { id } = identifyKey(to, statement);
  const row = (await idempotencyKeys.find(to.tx, id)) ?? (await recoverKey(to, id));
  if (!row) return undefined;
  const use = idempotencyKeys.judge(row, hashText(id, statement.text));
  if (use === "gone")
    throw memoryFault("redacted_before", "What this key stored has been redacted.");
  return { receipt: JSON.parse(`${row.answer}`) as WriteReceipt, isReused: use === "reused" };
}

/** A key that release 0.1.0 stored, or that came in an export, has its event but no row. */
async function recoverKey({ tx, journal, artifacts }: WriteContext, id: string) {
  const event = (await journal.find(tx, FULL_GRANT, [id])).get(id);
  if (!event) return undefined;
  const receipt = payloadOf(WriteAnswered, event);
  if (!receipt) return { request: null, answer: null };
  const written = await artifacts.get(tx, FULL_GRANT, event.stream, event.artifacts[0]?.version);
  const text = toStoredArtifact(written)?.body.text;
  return { request: text ? hashText(id, text) : null, answer: JSON.stringify(receipt) };
}

export async function findEarlierReceipt(to: WriteContext, statement: Statement) {
  const used = await findKeyUse(to, statement);
  if (!used?.isReused) return used && ({ ...used.receipt, duplicate: true } as const);
  const message = "idempotencyKey was used for another text. Give each write its own.";
  throw memoryFault("idempotency_key_reused", message);
}

export async function storeReceipt(
  to: WriteContext,
  statement: Statement,
  memory: StoredMemory,
  receipt: WriteReceipt,
): Promise<void> {
  if (statement.idempotencyKey === undefined) return;
  const { id, identity } = identifyKey(to, statement);
  await idempotencyKeys.add(to.tx, {
    id,
    request: hashText(id, statement.text),
    answer: JSON.stringify(receipt),
    subject: memory.id,
    expires_at: Number.MAX_SAFE_INTEGER,
  });
  const envelope = { ...buildEnvelope(to, memory), identity };
  await to.journal.append(to.tx, [draft(WriteAnswered, receipt, envelope)]);
}
