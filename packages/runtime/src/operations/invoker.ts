import {
  type Caller,
  coreFault,
  Fault,
  messageOf,
  parse,
  requirePermission,
} from "@keelson/core-contracts";
import { runtimeFault } from "../faults.js";
import type { Services } from "../services.js";
import { operations } from "./catalogue.js";

export interface InvokeOptions {
  readonly signal?: AbortSignal;
}

/** The one way into an operation: authorise, parse, run, and turn any failure into a fault. */
export function createInvoker(services: Services) {
  const underWay = new Map<Promise<unknown>, AbortController>();
  let open = true;

  async function attempt(caller: Caller, name: string, input: unknown, signal: AbortSignal) {
    if (!open) throw runtimeFault("runtime_closed", "Keelson has been closed.");
    const operation = operations.find((candidate) => candidate.name === name);
    if (!operation) throw runtimeFault("operation_not_found", `There is no operation ${name}.`);
    requirePermission(caller, operation.permission);
    const parsed = parse(operation.input, input ?? {});

    try {
      signal.throwIfAborted();
      return await operation.run({ ...services, caller, signal }, parsed);
    } catch (cause) {
      if (signal.aborted) throw runtimeFault("cancelled", `${name} was cancelled.`, { cause });
      if (cause instanceof Fault) throw cause;
      throw coreFault("internal_error", `${name} failed: ${messageOf(cause)}`, { cause });
    }
  }

  const settled = () => Promise.allSettled(underWay.keys());

  return {
    async invoke(caller: Caller, name: string, input: unknown, { signal }: InvokeOptions = {}) {
      const own = new AbortController();
      const abort = () => own.abort();
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);

      const result = attempt(caller, name, input, own.signal);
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
