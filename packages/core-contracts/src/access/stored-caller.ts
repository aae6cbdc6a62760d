import { z } from "zod";
import { Origin } from "../provenance/origin.js";
import type { Caller } from "./caller.js";
import { EntityKind } from "./entity-kind.js";
import { Grant } from "./grant.js";
import { Trust } from "./trust.js";

const text = z.string().optional();

/**
 * A caller as it is stored with work that outlasts its request. It has the key's id and not its
 * hash, so it survives a rotation. It is an upper bound on what the work may do, because the caller
 * is looked up again at each step.
 */
export const StoredCaller = z.object({
  entityId: z.string(),
  kind: EntityKind,
  trust: Trust,
  keyId: text,
  binding: z.object({ channel: z.string(), keyId: text, identifier: text }).optional(),
  grant: Grant,
  speaksAs: z.object({ user: Origin, system: Origin }),
  onBehalfOf: z.object({ endUser: z.string(), conversation: text }).optional(),
  conversation: text,
});
export type StoredCaller = z.infer<typeof StoredCaller>;

/** Converts a caller to the form that is safe to store. */
export const toStoredCaller = ({ binding, ...caller }: Caller): StoredCaller =>
  StoredCaller.parse({ ...caller, binding: binding && { ...binding, keyId: caller.keyId } });
