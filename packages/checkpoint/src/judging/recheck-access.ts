import { allows, isAccessFault } from "@keelson/core-contracts";
import type { Objection } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

/** Refreshes the caller, and objects if it has lost its access or the run has been paused or cancelled. */
export async function recheckAccess<Context extends CallContext>(
  { refresh, history }: CheckpointDeps,
  context: Context,
): Promise<{ context: Context; objection?: Objection }> {
  const deny = (detail: string) =>
    ({ context, objection: { verdict: "deny", reason: "not_granted", detail } }) as const;
  try {
    const caller = (await refresh?.(context.caller)) ?? context.caller;
    if (!allows(caller.grant.projects, context.project)) return deny("the project is closed to it");
    const halt = await history?.readHalt(context);
    const isExempt = halt === "cancelled" && context.cleansUp;
    const objection =
      halt && !isExempt ? ({ verdict: "deny", reason: `run_${halt}` } as const) : undefined;
    return { context: { ...context, caller }, objection };
  } catch (error) {
    if (isAccessFault(error)) return deny(error.message);
    throw error;
  }
}
