import {
  definePortableTables,
  isListed,
  type StorePart,
  type Transaction,
} from "@keelson/database";

/** One use of an idempotency key. */
export interface KeyRow {
  /** A hash of the caller and its key. */
  id: string;
  /** A hash of the request. Erasure clears it, since it could confirm a guess. */
  request: string | null;
  /** JSON. Null while the request is under way, and if the answer may not be kept. */
  answer: string | null;
  expires_at: number;
  /** The memory that the answer is a receipt for. Any other answer may quote any record. */
  subject?: string | null;
}

const openTables = (tx: Transaction) => tx.tables<{ idempotency_keys: KeyRow }>();

/**
 * Says what an earlier use of a key means for this request: `gone` if it ran and its answer is not
 * kept, `reused` if it was another request, `busy` if it has not ended, and otherwise `answered`.
 */
function judgeKeyUse({ request, answer }: Pick<KeyRow, "request" | "answer">, asked: string) {
  if (request === null) return answer === null ? "gone" : "answered";
  if (request !== asked) return "reused";
  return answer === null ? "busy" : "answered";
}

const findKey = (tx: Transaction, id: string) =>
  openTables(tx).selectFrom("idempotency_keys").selectAll().where("id", "=", id).executeTakeFirst();

async function addKey(tx: Transaction, row: KeyRow): Promise<void> {
  await openTables(tx).insertInto("idempotency_keys").values(row).execute();
}

/** Takes a key for a request that outlasts this transaction, or else returns the key's earlier use. */
async function claimKey(tx: Transaction, row: KeyRow, now: number): Promise<KeyRow | undefined> {
  // One lock for all keys, since two sweeps could deadlock. It is held for three statements.
  await tx.lock("idempotency keys");
  await openTables(tx).deleteFrom("idempotency_keys").where("expires_at", "<=", now).execute();
  const earlier = await findKey(tx, row.id);
  if (!earlier) await addKey(tx, row);
  return earlier;
}

/** Records how a claimed request ended, unless an erasure has cleared the claim meanwhile. */
async function settleKey(tx: Transaction, { id, request }: KeyRow, change: Partial<KeyRow>) {
  const rows = openTables(tx).updateTable("idempotency_keys").set(change);
  await rows.where("id", "=", id).where("request", "=", request).execute();
}

/** Clears whatever may repeat these records. The keys stay used, so a retry cannot write them again. */
async function forgetKeys(tx: Transaction, ids: readonly string[], change: Partial<KeyRow>) {
  const rows = openTables(tx).updateTable("idempotency_keys");
  await rows
    .set(change)
    .where(isListed(tx, "subject", ids))
    .execute();
  await rows
    .set({ request: null, answer: null })
    .where("subject", "is", null)
    .where("request", "is not", null)
    .execute();
  return [];
}

const part: StorePart = {
  name: "idempotency",
  migrations: [
    {
      name: "create idempotency keys",
      statements: ({ types: { key, integer } }) => [
        `create table idempotency_keys (
          id ${key} not null primary key,
          request ${key},
          answer text,
          expires_at ${integer} not null)`,
        "create index idempotency_keys_by_expiry on idempotency_keys (expires_at)",
      ],
    },
    {
      name: "add the subjects of receipts",
      statements: ({ types: { key } }) => [
        `alter table idempotency_keys add column subject ${key}`,
        "create index idempotency_keys_by_subject on idempotency_keys (subject)",
      ],
    },
  ],
  erase: (tx, { ids }) => forgetKeys(tx, ids, { request: null, answer: null }),
  redactText: (tx, _, changed) => forgetKeys(tx, changed, { request: null }),
  ...definePortableTables({}),
};

/**
 * The table behind both a statement's `idempotencyKey` and a host's `Idempotency-Key`. List its
 * `part` after the artifact store's.
 */
export const idempotencyKeys = {
  part,
  find: findKey,
  add: addKey,
  claim: claimKey,
  settle: settleKey,
  judge: judgeKeyUse,
};
