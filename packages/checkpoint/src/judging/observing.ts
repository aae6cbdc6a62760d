import type { Policy } from "@keelson/safety";
import type { CallContext } from "../context.js";

/** Trying a policy out takes someone who is watching. */
export const isObserving = (policy: Policy, { observes, schedule }: CallContext) =>
  schedule === undefined && (observes === true || policy.definition.mode === "observe");
