import type { Caller } from "@keelson/core-contracts";
import { Name, parse } from "@keelson/core-contracts";
import { z } from "zod";

const unchecked = z.unknown().optional();

const CallerArgument = z.object({
  caller: z.strictObject({
    entityId: z.string(),
    grant: z.looseObject({}),
    speaksAs: z.looseObject({}),
    onBehalfOf: z.strictObject({ endUser: Name, conversation: Name.optional() }).optional(),
    conversation: Name.optional(),
    requiresEndUser: unchecked,
    usesMemory: unchecked,
    isHeldToProjects: unchecked,
    identities: unchecked,
    kind: unchecked,
    trust: unchecked,
    keyId: unchecked,
    binding: unchecked,
    chatsAs: unchecked,
    workplace: unchecked,
  } satisfies Record<keyof Caller, z.ZodType>),
});

/** Checks a hand-built caller. A missing or misplaced end user would share their memories with all. */
export function parseCaller(caller: Caller): Caller {
  return { ...caller, onBehalfOf: parse(CallerArgument, { caller }).caller.onBehalfOf };
}
