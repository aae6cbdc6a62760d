import { z } from "zod";
import { FULL_GRANT, findGrantExcess, type Grant, NO_GRANT } from "./grant.js";

/** How far an entity is trusted, from least to most. */
export const Trust = z.enum(["untrusted", "sub-user", "trusted-user", "delegate", "admin"]);
export type Trust = z.infer<typeof Trust>;

/** Whether `a` is a strictly higher trust level than `b`. */
export const outranks = (a: Trust, b: Trust) => Trust.options.indexOf(a) > Trust.options.indexOf(b);
/** Returns the lower of two trust levels. */
export const pickLowerTrust = (a: Trust, b: Trust) => (outranks(a, b) ? b : a);
/** Returns the higher of two trust levels, or `a` if `b` is undefined. */
export const pickHigherTrust = (a: Trust, b: Trust = a) => (outranks(a, b) ? a : b);

/** The permissions needed to work with memory and tools. */
export const WORK_PERMISSIONS = [
  "memory:read",
  "memory:propose",
  "memory:write",
  "runs:start",
  "runs:report",
  "events:write",
  "query",
] as const;
const TRUSTED_PERMISSIONS = [...WORK_PERMISSIONS, "runs:verify", "edge:request"] as const;

/**
 * The most that an entity at each trust level may do, whatever its grant says. Each level includes
 * the one below.
 */
export const TRUST_CEILINGS: Readonly<Record<Trust, Grant>> = {
  untrusted: NO_GRANT,
  "sub-user": {
    ...FULL_GRANT,
    permissions: WORK_PERMISSIONS,
    controls: ["status"],
    sensitivity: "internal",
  },
  "trusted-user": {
    ...FULL_GRANT,
    permissions: TRUSTED_PERMISSIONS,
    controls: ["status", "pause", "resume", "cancel"],
    sensitivity: "private",
  },
  delegate: {
    ...FULL_GRANT,
    permissions: [...TRUSTED_PERMISSIONS, "events:read", "memory:review", "entities:manage"],
  },
  admin: FULL_GRANT,
};

/** Returns the lowest trust level whose ceiling includes all of a grant. */
export const findRequiredTrust = (grant: Grant): Trust =>
  Trust.options.find((trust) => !findGrantExcess(grant, TRUST_CEILINGS[trust])) ?? "admin";
