import type { Clock } from "@keelson/core-contracts";
import {
  type Caller,
  coreFault,
  Fault,
  getErrorMessage,
  isProjectField,
  type OperationContext,
  parse,
  requireEndUser,
  requirePermission,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import type { Spool } from "@keelson/event-store";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import type { CommitHooks } from "./commit-hooks.js";
import type { Handler } from "./handler.js";
import { createIdempotency } from "./idempotency.js";

const Keyed = z.object({ idempotencyKey: z.string().min(1).max(255) });

const ACCESS_LOST = new Error("Its caller has lost access.");

/** The second argument of every method. */
export interface InvokeOptions {
  readonly signal?: AbortSignal;
  /**
   * For a day, a write that is repeated with the same key gets the first answer and is not made
   * again.
   */
  readonly idempotencyKey?: string;
  readonly onProgress?: OperationContext["onProgress"];
  /** @internal The spool is doing this, and has seen to what it keeps. */
  readonly isFromSpool?: boolean;
}

interface InvokerDeps {
  readonly handlers: readonly Handler[];
  readonly entities: Pick<EntityGraph, "refresh" | "runWhileAllowed">;
  readonly stores: { readonly database: Database; readonly spool: Spool; readonly now: Clock };
  readonly commitHooks: CommitHooks;
}

/** The one way into an operation: authorise, parse, run, and turn any failure into a fault. */
export function createInvoker({ handlers, entities, stores, commitHooks }: InvokerDeps) {
  const runAtMostOnce = createIdempotency({ ...stores, commitHooks });
  const underWay = new Map<Promise<unknown>, AbortController>();
  let isOpen = true;

  async function attempt(
    given: Caller,
    name: string,
    input: unknown,
    controller: AbortController,
    options: InvokeOptions,
  ) {
    const [{ signal }, { idempotencyKey: key, onProgress }] = [controller, options];
    if (!isOpen) throw runtimeFault("runtime_closed", "Keelson has been closed.");
    const handler = handlers.find(({ operation }) => operation.name === name);
    if (!handler) throw runtimeFault("operation_not_found", `There is no operation ${name}.`);
    const { operation } = handler;

    try {
      // So that the operation finds all that has been recorded, unless the store is still busy.
      if (!options.isFromSpool) await stores.spool.flush();
      const caller = await entities.refresh(given);
      if (operation.permission) requirePermission(caller, operation.permission);
      if (operation.permission && !operation.namesEndUsers) requireEndUser(caller);
      const parsed = parse(operation.input, input ?? {});
      if (isProjectField(operation.input.shape.project) && !(input as typeof parsed)?.project) {
        parsed.project = resolveDefaultProject(caller);
      }
      signal.throwIfAborted();
      const run = () => handler.run({ caller, signal, onProgress }, parsed);
      const once = () => {
        if (key === undefined || operation.effect === "read") return run();
        parse(Keyed, { idempotencyKey: key });
        return runAtMostOnce({ caller, key, operation, input: [input, parsed.project] }, run);
      };
      // Losing access cuts short reads and tool use. Any other write would have happened already.
      if (operation.effect !== "read" && !operation.usesTools) return await once();
      return await entities.runWhileAllowed(caller, () => controller.abort(ACCESS_LOST), once);
    } catch (cause) {
      if (signal.aborted && signal.reason !== ACCESS_LOST)
        throw runtimeFault("cancelled", `${name} was cancelled.`, { cause });
      if (!(cause instanceof Fault)) {
        throw coreFault("internal_error", `${name} failed: ${getErrorMessage(cause)}`, { cause });
      }
      if (cause.kind === "forbidden" && operation.refused) return operation.refused(cause);
      throw cause;
    }
  }

  const waitForAll = () => Promise.allSettled(underWay.keys());

  return {
    async invoke(caller: Caller, name: string, input: unknown, options: InvokeOptions = {}) {
      const { signal } = options;
      const controller = new AbortController();
      const abort = () => controller.abort();
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);

      const result = attempt(caller, name, input, controller, options);
      underWay.set(result, controller);
      try {
        return await result;
      } finally {
        underWay.delete(result);
        signal?.removeEventListener("abort", abort);
      }
    },

    /** Refuses new operations, and resolves when those under way have ended. */
    drain() {
      isOpen = false;
      return waitForAll();
    },

    cancel() {
      for (const controller of underWay.values()) controller.abort();
      return waitForAll();
    },
  };
}
