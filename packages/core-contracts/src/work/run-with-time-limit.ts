import { type Context, createContext, Script } from "node:vm";
import { getErrorCode } from "../faults/fault.js";

/** Shared by all calls, and holds no state between them. */
let runner: { script: Script; context: Context } | undefined;

/**
 * Runs synchronous work that no timer could interrupt, such as a slow regular expression. After
 * `limitMs` it stops the work, and throws the error that `late` returns.
 */
export function runWithTimeLimit<Result>(
  limitMs: number,
  work: () => Result,
  late: () => Error,
): Result {
  runner ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs, displayErrors: false });
  } catch (error) {
    throw getErrorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? late() : error;
  } finally {
    context.work = undefined;
  }
}
