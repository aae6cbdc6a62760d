import {
  type Caller,
  type Clock,
  Fault,
  findGrantExcess,
  type Grant,
  getErrorCode,
  type Operation,
  sha256,
  toCanonicalJson,
} from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import { definePortableTables, type StorePart } from "@keelson/database";
import { runtimeFault } from "../faults.js";

const KEPT_MS = 24 * 3_600_000;

interface Tables {
  idempotency_keys: {
    /** A hash of the caller and its key. */
    id: string;
    /** A hash of the request. Null, with the answer, once that may not be kept. */
    request: string | null;
    /** Null too while the request is under way. */
    answer: string | null;
    expires_at: number;
  };
}

/** An answer may quote what is being erased. The key stays used, so a retry cannot write it again. */
async function forgetAnswers(tx: Transaction): Promise<string[]> {
  await tx
    .tables<Tables>()
    .updateTable("idempotency_keys")
    .set({ request: null, answer: null })
    .where("request", "is not", null)
    .execute();
  return [];
}

export const idempotencyPart: StorePart = {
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
  ],
  erase: forgetAnswers,
  redactText: forgetAnswers,
  ...definePortableTables({}),
};

type Output = Record<string, unknown>;

/** Runs an operation at most once for a caller's key, and gives a retry the same answer. */
export async function atMostOnce(
  { database, now }: { database: Database; now: Clock },
  {
    caller,
    key,
    operation,
    input,
  }: { caller: Caller; key: string; operation: Operation; input: unknown },
  run: () => Promise<Output>,
): Promise<Output> {
  const id = sha256(
    toCanonicalJson([caller.entityId, caller.keyId, caller.onBehalfOf?.endUser, key]),
  );
  const request = sha256(toCanonicalJson([id, operation.name, input]));

  const earlier = await database.transaction(async (tx) => {
    const tables = tx.tables<Tables>();
    // One lock for all keys, since two sweeps could deadlock. It is held for three statements.
    await tx.lock("idempotency keys");
    await tables.deleteFrom("idempotency_keys").where("expires_at", "<=", now()).execute();
    const found = await tables
      .selectFrom("idempotency_keys")
      .selectAll()
      .where("id", "=", id)
      .executeTakeFirst();
    if (!found)
      await tables
        .insertInto("idempotency_keys")
        .values({ id, request, answer: null, expires_at: now() + KEPT_MS })
        .execute();
    return found;
  });
  if (earlier) return answerFrom(earlier, request, caller);

  const settle = (change: Partial<Tables["idempotency_keys"]>) =>
    database.transaction((tx) =>
      tx
        .tables<Tables>()
        .updateTable("idempotency_keys")
        .set(change)
        .where("id", "=", id)
        .where("request", "=", request)
        .execute(),
    );
  const unkept = { request: null };
  const output = await run().catch(async (error) => {
    // Anything else is one transaction, which has been rolled back. A run may have called tools.
    const mayHaveActed =
      getErrorCode(error) === "commit_unknown" ||
      (operation.usesTools &&
        !(error instanceof Fault && ["forbidden", "misconfigured"].includes(error.kind)));
    await settle(mayHaveActed ? unkept : { expires_at: 0 });
    throw error;
  });
  await settle(
    operation.showsSecret ? unkept : { answer: JSON.stringify({ output, grant: caller.grant }) },
  );
  return output;
}

function answerFrom(
  { request, answer }: Tables["idempotency_keys"],
  asked: string,
  caller: Caller,
): Output {
  const kept: { output: Output; grant: Grant } | null = JSON.parse(answer ?? "null");
  // What was shown to wider access is not shown again to narrower.
  if (request === null || (kept && findGrantExcess(kept.grant, caller.grant))) {
    throw runtimeFault(
      "idempotency_answer_gone",
      "A request with this idempotency key has run, and its answer is not kept. Check what it did.",
    );
  }
  if (request !== asked) {
    throw runtimeFault(
      "idempotency_key_reused",
      "This idempotency key was used for another request. Give each its own.",
    );
  }
  if (kept) return kept.output;
  throw runtimeFault(
    "idempotency_key_busy",
    "A request with this idempotency key is under way, or was cut off by a crash. Try again shortly, and if this stays, check what it did.",
  );
}
