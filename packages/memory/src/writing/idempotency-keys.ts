import {
  definePortableTables,
  insertRows,
  isListed,
  type Reader,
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
  /** A random id of the attempt that holds the key. Null once the attempt has ended. */
  holder?: string | null;
  /** When the holder last showed that it is alive. */
  renewed_at?: number | null;
  /** 1 once the holder has committed anything, or may have called a tool. */
  has_acted?: number | null;
}

/** A key, and the attempt that holds it. */
type Claim = { readonly id: string; readonly holder: string };

const openTables = (reader: Reader) => reader.tables<{ idempotency_keys: KeyRow }>();

/**
 * Says what an earlier use of a key means for this request: `gone` if it ran and its answer is not
 * kept, `reused` if it was another request, `busy` if it has not ended, and otherwise `answered`.
 */
function judgeKeyUse({ request, answer }: Pick<KeyRow, "request" | "answer">, asked: string) {
  if (request === null) return answer === null ? "gone" : "answered";
  if (request !== asked) return "reused";
  return answer === null ? "busy" : "answered";
}

const findKeys = (reader: Reader, ids: readonly string[]) =>
  openTables(reader)
    .selectFrom("idempotency_keys")
    .selectAll()
    .where(isListed(reader, "id", ids))
    .execute();

const findKey = (tx: Transaction, id: string) =>
  openTables(tx).selectFrom("idempotency_keys").selectAll().where("id", "=", id).executeTakeFirst();

async function addKeys(tx: Transaction, rows: readonly KeyRow[]): Promise<void> {
  await insertRows(
    tx,
    "idempotency_keys",
    rows.map((row) => ({ ...row })),
  );
}

/**
 * Takes a key for a request that outlasts this transaction, or else returns the key's earlier use.
 * A holder that `isDead` loses the key if it has not acted.
 */
async function claimKey(
  tx: Transaction,
  row: KeyRow,
  now: number,
  isDead: (earlier: KeyRow) => boolean,
): Promise<KeyRow | undefined> {
  // One lock for all keys, since two sweeps could deadlock. It is held for a few statements.
  await tx.lock("idempotency keys");
  await openTables(tx).deleteFrom("idempotency_keys").where("expires_at", "<=", now).execute();
  let earlier = await findKey(tx, row.id);
  if (earlier?.holder && isDead(earlier)) {
    // The holder may be committing at this moment, in which case the key stays its own.
    await releaseKey(tx, { id: row.id, holder: earlier.holder });
    earlier = await findKey(tx, row.id);
  }
  if (!earlier) await addKeys(tx, [row]);
  return earlier;
}

/** Frees a key, unless its holder has acted. */
async function releaseKey(tx: Transaction, { id, holder }: Claim): Promise<void> {
  const rows = openTables(tx).deleteFrom("idempotency_keys").where("id", "=", id);
  await rows.where("holder", "=", holder).where("has_acted", "=", 0).execute();
}

/** Changes a key's row, and says whether the claim still held it. No answer is kept after an erasure. */
async function updateKey(
  tx: Transaction,
  { id, holder }: Claim,
  { answer, ...change }: Partial<KeyRow>,
): Promise<boolean> {
  const rows = openTables(tx).updateTable("idempotency_keys").where("id", "=", id);
  const held = rows.where("holder", "=", holder);
  if (answer) await held.set({ answer }).where("request", "is not", null).execute();
  return (await held.set(change).returning("id").execute()).length > 0;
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
    {
      name: "add the leases of requests under way",
      statements: ({ types: { key, integer } }) => [
        `alter table idempotency_keys add column holder ${key}`,
        `alter table idempotency_keys add column renewed_at ${integer}`,
        `alter table idempotency_keys add column has_acted ${integer}`,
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
  findAll: findKeys,
  add: addKeys,
  claim: claimKey,
  release: releaseKey,
  update: updateKey,
  judge: judgeKeyUse,
};
