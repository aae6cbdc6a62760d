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
import type { Database } from "@keelson/database";
import { idempotencyKeys, type KeyRow } from "@keelson/memory";
import { runtimeFault } from "../faults.js";

const KEPT_MS = 24 * 3_600_000;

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

  const claim = { id, request, answer: null, expires_at: now() + KEPT_MS };
  const earlier = await database.transaction((tx) => idempotencyKeys.claim(tx, claim, now()));
  if (earlier) return requireKeptAnswer(earlier, request, caller);

  const settle = (change: Partial<KeyRow>) =>
    database.transaction((tx) => idempotencyKeys.settle(tx, claim, change));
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

function requireKeptAnswer(earlier: KeyRow, request: string, caller: Caller): Output {
  const use = idempotencyKeys.judge(earlier, request);
  const kept: { output: Output; grant: Grant } | null = JSON.parse(earlier.answer ?? "null");
  // What was shown to wider access is not shown again to narrower.
  if (use === "gone" || (kept && findGrantExcess(kept.grant, caller.grant))) {
    throw runtimeFault(
      "idempotency_answer_gone",
      "A request with this idempotency key has run, and its answer is not kept. Check what it did.",
    );
  }
  if (use === "reused") {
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
