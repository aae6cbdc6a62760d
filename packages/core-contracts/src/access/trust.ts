import { z } from "zod";
import { excessOf, FULL_GRANT, type Grant, NO_GRANT } from "./grant.js";

/** From least to most. */
export const Trust = z.enum(["untrusted", "sub-user", "trusted-user", "delegate", "admin"]);
export type Trust = z.infer<typeof Trust>;

export const outranks = (a: Trust, b: Trust) => Trust.options.indexOf(a) > Trust.options.indexOf(b);
export const lowerTrust = (a: Trust, b: Trust) => (outranks(a, b) ? b : a);
export const higherTrust = (a: Trust, b: Trust = a) => (outranks(a, b) ? a : b);

/** What it takes to work with memory and tools. */
export const WORK = [
  "memory:read",
  "memory:propose",
  "memory:write",
  "runs:start",
  "runs:report",
  "events:write",
  "query",
] as const;
const TRUSTED = [...WORK, "runs:verify", "edge:request"] as const;

/** The most that each level can hold, whatever its grant says. Each includes the one below. */
export const TRUST_CEILINGS: Readonly<Record<Trust, Grant>> = {
  untrusted: NO_GRANT,
  "sub-user": { ...FULL_GRANT, permissions: WORK, controls: ["status"], sensitivity: "internal" },
  "trusted-user": {
    ...FULL_GRANT,
    permissions: TRUSTED,
    controls: ["status", "pause", "resume", "cancel"],
    sensitivity: "private",
  },
  delegate: {
    ...FULL_GRANT,
    permissions: [...TRUSTED, "events:read", "memory:review", "entities:manage"],
  },
  admin: FULL_GRANT,
};

/** The lowest level that can hold all of a grant. */
export const trustFor = (grant: Grant): Trust =>
  Trust.options.find((trust) => !excessOf(grant, TRUST_CEILINGS[trust])) ?? "admin";
