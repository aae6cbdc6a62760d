import type { Clock } from "@keelson/core-contracts";
import {
  type Caller,
  coreFault,
  Fault,
  getErrorMessage,
  isProjectField,
  type OperationContext,
  parse,
  requirePermission,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import type { Handler } from "./handler.js";
import { atMostOnce } from "./idempotency.js";

const Keyed = z.object({ idempotencyKey: z.string().min(1).max(255) });

const ACCESS_LOST = new Error("Its caller has lost access.");

export interface InvokeOptions {
  readonly signal?: AbortSignal;
  /** For a day, a write that is repeated with the same one is not made again, and gets the same answer. */
  readonly idempotencyKey?: string;
  readonly onProgress?: OperationContext["onProgress"];
}

interface InvokerDeps {
  readonly handlers: readonly Handler[];
  readonly entities: Pick<EntityGraph, "refresh" | "runWhileAllowed">;
  readonly stores: { readonly database: Database; readonly now: Clock };
}

/** The one way into an operation: authorise, parse, run, and turn any failure into a fault. */
export function createInvoker({ handlers, entities, stores }: InvokerDeps) {
  const underWay = new Map<Promise<unknown>, AbortController>();
  let open = true;

  async function attempt(
    given: Caller,
    name: string,
    input: unknown,
    own: AbortController,
    options: InvokeOptions,
  ) {
    const [{ signal }, { idempotencyKey: key, onProgress }] = [own, options];
    if (!open) throw runtimeFault("runtime_closed", "Keelson has been closed.");
    const handler = handlers.find(({ operation }) => operation.name === name);
    if (!handler) throw runtimeFault("operation_not_found", `There is no operation ${name}.`);
    const { operation } = handler;

    try {
      const caller = await entities.refresh(given);
      if (operation.permission) requirePermission(caller, operation.permission);
      const parsed = parse(operation.input, input ?? {});
      if (isProjectField(operation.input.shape.project) && !(input as typeof parsed)?.project) {
        parsed.project = resolveDefaultProject(caller);
      }
      signal.throwIfAborted();
      const run = () => handler.run({ caller, signal, onProgress }, parsed);
      const once = () => {
        if (key === undefined || operation.effect === "read") return run();
        parse(Keyed, { idempotencyKey: key });
        return atMostOnce(stores, { caller, key, operation, input: [input, parsed.project] }, run);
      };
      // Any other write has happened by the time that it could be withheld.
      if (operation.effect !== "read" && !operation.usesTools) return await once();
      return await entities.runWhileAllowed(caller, () => own.abort(ACCESS_LOST), once);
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

  const settled = () => Promise.allSettled(underWay.keys());

  return {
    async invoke(caller: Caller, name: string, input: unknown, options: InvokeOptions = {}) {
      const { signal } = options;
      const own = new AbortController();
      const abort = () => own.abort();
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);

      const result = attempt(caller, name, input, own, options);
      underWay.set(result, own);
      try {
        return await result;
      } finally {
        underWay.delete(result);
        signal?.removeEventListener("abort", abort);
      }
    },

    /** Refuses new operations, and resolves when those under way have ended. */
    drain() {
      open = false;
      return settled();
    },

    cancel() {
      for (const controller of underWay.values()) controller.abort();
      return settled();
    },
  };
}
