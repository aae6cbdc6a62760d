import type { Caller } from "@keelson/core-contracts";
import { Name, parse } from "@keelson/core-contracts";
import { z } from "zod";

const given = z.unknown().optional();

const Given = z.object({
  caller: z.strictObject({
    entityId: z.string(),
    grant: z.looseObject({}),
    speaksAs: z.looseObject({}),
    onBehalfOf: z.strictObject({ endUser: Name, conversation: Name.optional() }).optional(),
    identities: given,
    kind: given,
    trust: given,
    keyId: given,
    binding: given,
    chatsAs: given,
    workplace: given,
  } satisfies Record<keyof Caller, z.ZodType>),
});

/** An end user who is undefined, or in the wrong place, would have their memories shared with everyone. */
export function checkedCaller(caller: Caller): Caller {
  return { ...caller, onBehalfOf: parse(Given, { caller }).caller.onBehalfOf };
}
