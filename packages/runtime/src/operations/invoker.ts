import {
  type Caller,
  coreFault,
  defaultProjectOf,
  Fault,
  messageOf,
  type OperationContext,
  ProjectField,
  parse,
  requirePermission,
} from "@keelson/core-contracts";
import { z } from "zod";
import { runtimeFault } from "../faults.js";
import type { Services } from "../services.js";
import { operations } from "./catalogue.js";
import { atMostOnce } from "./idempotency.js";

const Keyed = z.object({ idempotencyKey: z.string().min(1).max(255) });

export interface InvokeOptions {
  readonly signal?: AbortSignal;
  /** For a day, a write that is repeated with the same one is not made again, and gets the same answer. */
  readonly idempotencyKey?: string;
  readonly onProgress?: OperationContext["onProgress"];
}

/** The one way into an operation: authorise, parse, run, and turn any failure into a fault. */
export function createInvoker(services: Services) {
  const underWay = new Map<Promise<unknown>, AbortController>();
  let open = true;

  async function attempt(context: OperationContext, name: string, input: unknown, key?: string) {
    const { caller, signal } = context;
    if (!open) throw runtimeFault("runtime_closed", "Keelson has been closed.");
    const operation = operations.find((candidate) => candidate.name === name);
    if (!operation) throw runtimeFault("operation_not_found", `There is no operation ${name}.`);

    try {
      requirePermission(caller, operation.permission);
      const parsed = parse(operation.input, input ?? {});
      if (operation.input.shape.project === ProjectField && !(input as typeof parsed)?.project) {
        parsed.project = defaultProjectOf(caller);
      }
      signal.throwIfAborted();
      const run = () => operation.run({ ...services, ...context }, parsed);
      if (key === undefined || operation.effect === "read") return await run();
      parse(Keyed, { idempotencyKey: key });
      return await atMostOnce(
        services,
        { caller, key, operation, input: [input, parsed.project] },
        run,
      );
    } catch (cause) {
      if (signal.aborted) throw runtimeFault("cancelled", `${name} was cancelled.`, { cause });
      if (!(cause instanceof Fault)) {
        throw coreFault("internal_error", `${name} failed: ${messageOf(cause)}`, { cause });
      }
      if (cause.kind === "forbidden" && operation.refused) return operation.refused(cause);
      throw cause;
    }
  }

  const settled = () => Promise.allSettled(underWay.keys());

  return {
    async invoke(caller: Caller, name: string, input: unknown, options: InvokeOptions = {}) {
      const { signal, onProgress, idempotencyKey } = options;
      const own = new AbortController();
      const abort = () => own.abort();
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);

      const result = attempt(
        { caller, signal: own.signal, onProgress },
        name,
        input,
        idempotencyKey,
      );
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
