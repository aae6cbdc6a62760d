import { type Context, createContext, Script } from "node:vm";
import { coreFault, getErrorCode } from "../faults/fault.js";

/** Shared by all calls, and holds no state between them. */
let runner: { script: Script; context: Context } | undefined;

/** Even an idle machine gives a thread a little less than all of the time that passes. */
const FULL_SHARE = 0.8;
/** Work that was stopped until after its deadline still gets this long. */
const LAST_TRY_MS = 500;

/** Node 20 has only the figure for the whole process. */
function readCpuMs(): number {
  const { threadCpuUsage = process.cpuUsage } = process as {
    threadCpuUsage?: typeof process.cpuUsage;
  };
  const { user, system } = threadCpuUsage();
  return (user + system) / 1000;
}

/**
 * Runs synchronous work that no timer could interrupt, such as a slow regular expression. Once it
 * has had about `limitMs` of processor time, it is stopped with the error that `late` returns.
 *
 * Node can stop work only by the clock. Work that was stopped before it had its processor time,
 * because the machine was busy or the process suspended, starts again with twice as long. So it
 * must be safe to repeat. Past `deadline`, a time of `performance.now()`, it fails with
 * `machine_busy` instead.
 */
export function runWithTimeLimit<Result>(
  limitMs: number,
  work: () => Result,
  late: () => Error,
  deadline = Infinity,
): Result {
  runner ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = runner;
  for (let allowedMs = limitMs; ; allowedMs *= 2) {
    const [leftMs, cpuBefore] = [deadline - performance.now(), readCpuMs()];
    const timeout = Math.ceil(Math.min(allowedMs, Math.max(leftMs, LAST_TRY_MS)));
    context.work = work;
    try {
      return script.runInContext(context, { timeout, displayErrors: false });
    } catch (error) {
      if (getErrorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    } finally {
      context.work = undefined;
    }
    if (readCpuMs() - cpuBefore >= limitMs * FULL_SHARE) throw late();
    if (leftMs <= 0)
      throw coreFault("machine_busy", "The machine was too busy to finish in time. Try again.");
  }
}
