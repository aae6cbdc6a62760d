import { type Context, createContext, Script } from "node:vm";
import { codeOf } from "@keelson/core-contracts";

const LIMIT_MS = 4000;

/** It holds nothing between calls. */
let runner: { script: Script; context: Context } | undefined;

/** Cuts off work that no timer could. A client lets a call through if its hook takes too long. */
export function inTime<Result>(work: () => Result): Result {
  runner ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LIMIT_MS, displayErrors: false });
  } catch (cause) {
    if (codeOf(cause) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    throw new Error(`it took over ${LIMIT_MS / 1000} s. Make a smaller call`, { cause });
  } finally {
    context.work = undefined;
  }
}
