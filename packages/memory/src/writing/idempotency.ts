import { type Caller, FULL_GRANT, sha256 } from "@keelson/core-contracts";
import { deriveEventId, draft, payloadOf } from "@keelson/event-store";
import type { ReadContext, WriteContext } from "../deps.js";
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

function identifyKey(
  { caller }: Pick<ReadContext, "caller">,
  { project, idempotencyKey }: Statement,
) {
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

/** A statement with a key, and its caller where that is not the context's. */
interface KeyedWrite {
  readonly statement: Statement;
  readonly caller?: Caller;
}

/**
 * Says of each write's key whether it is `free`, has stored this `same` text, or has some `other`
 * past, which `findKeyUse` can tell.
 */
export async function surveyKeys(from: ReadContext, writes: readonly KeyedWrite[]) {
  const keys = writes.map(({ statement, caller = from.caller }) => {
    return { id: identifyKey({ caller }, statement).id, text: statement.text };
  });
  const ids = keys.map(({ id }) => id);
  const rows = new Map(
    (await idempotencyKeys.findAll(from.reader, ids)).map((row) => [row.id, row]),
  );
  const journaled = await from.journal.stored(
    from.reader,
    ids.filter((id) => !rows.has(id)),
  );
  return keys.map(({ id, text }) => {
    const row = rows.get(id);
    if (!row) return { id, use: journaled.has(id) ? "other" : "free" } as const;
    return {
      id,
      use: idempotencyKeys.judge(row, hashText(id, text)) === "answered" ? "same" : "other",
    } as const;
  });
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

export async function storeReceipts(
  to: WriteContext,
  writes: readonly (KeyedWrite & { memory: StoredMemory; receipt: WriteReceipt })[],
): Promise<void> {
  const keyed = writes
    .filter(({ statement }) => statement.idempotencyKey !== undefined)
    .map(({ statement, caller = to.caller, memory, receipt }) => {
      const { id, identity } = identifyKey({ caller }, statement);
      const row = {
        id,
        request: hashText(id, statement.text),
        answer: JSON.stringify(receipt),
        subject: memory.id,
        expires_at: Number.MAX_SAFE_INTEGER,
      };
      return {
        row,
        event: draft(WriteAnswered, receipt, { identity, ...buildEnvelope(to, memory) }),
      };
    });
  await idempotencyKeys.add(
    to.tx,
    keyed.map(({ row }) => row),
  );
  await to.journal.append(
    to.tx,
    keyed.map(({ event }) => event),
  );
}
