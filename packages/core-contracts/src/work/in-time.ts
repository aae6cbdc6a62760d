import { type Context, createContext, Script } from "node:vm";
import { codeOf } from "../faults/fault.js";

/** It holds nothing between calls. */
let runner: { script: Script; context: Context } | undefined;

/** Cuts off work that no timer could, and then throws what `late` makes. */
export function inTime<Result>(limitMs: number, work: () => Result, late: () => Error): Result {
  runner ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs, displayErrors: false });
  } catch (error) {
    throw codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? late() : error;
  } finally {
    context.work = undefined;
  }
}
