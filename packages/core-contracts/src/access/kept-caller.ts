import { z } from "zod";
import { Origin } from "../provenance/origin.js";
import type { Caller } from "./caller.js";
import { EntityKind } from "./entity-kind.js";
import { Grant } from "./grant.js";
import { Trust } from "./trust.js";

const text = z.string().optional();

/**
 * A caller as it is stored with work that outlasts its request. It names its key and holds nothing of it, so it
 * lasts through a rotation. It is the most that the work may do: the caller is looked up again at each step.
 */
export const KeptCaller = z.object({
  entityId: z.string(),
  kind: EntityKind,
  trust: Trust,
  keyId: text,
  binding: z.object({ channel: z.string(), keyId: text, identifier: text }).optional(),
  grant: Grant,
  speaksAs: z.object({ user: Origin, system: Origin }),
  onBehalfOf: z.object({ endUser: z.string(), conversation: text }).optional(),
});
export type KeptCaller = z.infer<typeof KeptCaller>;

export const keptCaller = ({ binding, ...caller }: Caller): KeptCaller =>
  KeptCaller.parse({ ...caller, binding: binding && { ...binding, keyId: caller.keyId } });
