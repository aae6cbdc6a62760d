import { allows, isAccessFault } from "@keelson/core-contracts";
import type { Objection } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

/** A conversation can outlast its caller's access, or its run's leave to go on. */
export async function standingOf<Context extends CallContext>(
  { refresh, history }: CheckpointDeps,
  context: Context,
): Promise<{ context: Context; objection?: Objection }> {
  const lost = (detail: string) =>
    ({ context, objection: { verdict: "deny", reason: "not_granted", detail } }) as const;
  try {
    const caller = (await refresh?.(context.caller)) ?? context.caller;
    if (!allows(caller.grant.projects, context.project)) return lost("the project is closed to it");
    const halt = await history?.readHalt(context);
    const isExempt = halt === "cancelled" && context.cleansUp;
    const objection =
      halt && !isExempt ? ({ verdict: "deny", reason: `run_${halt}` } as const) : undefined;
    return { context: { ...context, caller }, objection };
  } catch (error) {
    if (isAccessFault(error)) return lost(error.message);
    throw error;
  }
}
