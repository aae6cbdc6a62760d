import { randomUUID } from "node:crypto";
import {
  type Caller,
  type Clock,
  Fault,
  findGrantExcess,
  type Grant,
  type Operation,
  sha256,
  toCanonicalJson,
} from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import { idempotencyKeys, type KeyRow } from "@keelson/memory";
import { runtimeFault } from "../faults.js";
import type { CommitHooks } from "./commit-hooks.js";

const KEPT_MS = 24 * 3_600_000;
/** A holder that has been silent for this long is taken for dead. */
const LEASE_MS = 15_000;
const RENEW_MS = 3000;

type Output = Record<string, unknown>;

interface KeyedRequest {
  readonly caller: Caller;
  readonly key: string;
  readonly operation: Operation;
  readonly input: unknown;
}

interface IdempotencyDeps {
  readonly database: Database;
  readonly now: Clock;
  readonly commitHooks: CommitHooks;
}

/**
 * Returns a function that runs an operation at most once for a caller's key, and gives a retry the
 * same answer.
 *
 * A request leases its key. Each of its transactions also marks the key, and fails if the key is no
 * longer its own. So an unmarked key whose lease has lapsed is safe to take, even from a process
 * that was only suspended.
 */
export function createIdempotency({ database, now, commitHooks }: IdempotencyDeps) {
  /** This process's own holders, which are alive whatever their leases say. */
  const holders = new Set<string>();
  const isDead = ({ holder, renewed_at }: KeyRow) =>
    !holder || (!holders.has(holder) && Math.abs(now() - (renewed_at ?? 0)) > LEASE_MS);

  async function runAsHolder(
    claim: { id: string; holder: string },
    { caller, operation }: KeyedRequest,
    run: () => Promise<Output>,
  ) {
    const toAnswer = (output: unknown) => JSON.stringify({ output, grant: caller.grant });

    async function markKey(tx: Transaction, result: unknown) {
      const isOutput = operation.atomic && operation.output.safeParse(result).success;
      const mark = { has_acted: 1, renewed_at: now(), answer: isOutput ? toAnswer(result) : null };
      if (!(await idempotencyKeys.update(tx, claim, mark))) throw createBusyFault();
    }

    let isRenewing = false;
    const timer = setInterval(async () => {
      if (isRenewing) return;
      isRenewing = true;
      await database
        .transaction((tx) => idempotencyKeys.update(tx, claim, { renewed_at: now() }))
        .catch(ignore);
      isRenewing = false;
    }, RENEW_MS).unref();

    // If the end cannot be recorded, the lease lapses, and the mark says whether the key is free.
    try {
      const output = await (operation.usesTools ? run() : commitHooks.run(markKey, run));
      const kept = operation.showsSecret ? { request: null } : { answer: toAnswer(output) };
      await database
        .transaction((tx) => idempotencyKeys.update(tx, claim, { ...kept, holder: null }))
        .catch(ignore);
      return output;
    } catch (error) {
      await database
        .transaction(async (tx) => {
          await idempotencyKeys.release(tx, claim);
          const ended = isRefusal(operation, error) ? { expires_at: 0 } : {};
          await idempotencyKeys.update(tx, claim, { ...ended, holder: null });
        })
        .catch(ignore);
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  return async function runAtMostOnce(asked: KeyedRequest, run: () => Promise<Output>) {
    const { caller, key, operation, input } = asked;
    const id = sha256(
      toCanonicalJson([caller.entityId, caller.keyId, caller.onBehalfOf?.endUser, key]),
    );
    const request = sha256(toCanonicalJson([id, operation.name, input]));
    const holder = randomUUID();
    // A tool's effects are outside any transaction.
    const row = { id, request, holder, answer: null, has_acted: operation.usesTools ? 1 : 0 };

    holders.add(holder);
    try {
      const earlier = await database.transaction((tx) => {
        const claim = { ...row, renewed_at: now(), expires_at: now() + KEPT_MS };
        return idempotencyKeys.claim(tx, claim, now(), isDead);
      });
      if (earlier) return requireKeptAnswer(earlier, request, caller, isDead(earlier));
      return await runAsHolder(row, asked, run);
    } finally {
      holders.delete(holder);
    }
  };
}

const ignore = () => {};

/** Whether a run was turned away before it could call a tool. */
const isRefusal = ({ usesTools }: Operation, error: unknown) =>
  usesTools && error instanceof Fault && ["forbidden", "misconfigured"].includes(error.kind);

function requireKeptAnswer(earlier: KeyRow, request: string, caller: Caller, hasEnded: boolean) {
  const use = idempotencyKeys.judge(earlier, request);
  if (use === "reused") {
    throw runtimeFault(
      "idempotency_key_reused",
      "This idempotency key was used for another request. Give each its own.",
    );
  }
  const kept: { output: Output; grant: Grant } | null = JSON.parse(earlier.answer ?? "null");
  // What was shown to wider access is not shown again to narrower.
  if (kept && !findGrantExcess(kept.grant, caller.grant)) return kept.output;
  if (!kept && !hasEnded) throw createBusyFault();
  throw runtimeFault(
    "idempotency_answer_gone",
    use === "busy"
      ? "A request with this idempotency key ended with no answer, and may have taken effect. Check what it did, and send what is left with a new key."
      : "A request with this idempotency key has run, and its answer is not kept. Check what it did.",
  );
}

const createBusyFault = () =>
  runtimeFault(
    "idempotency_key_busy",
    `Another request with this idempotency key is under way. Try again: if its process has died, the key is settled within ${LEASE_MS / 1000} seconds.`,
  );
