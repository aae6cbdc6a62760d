import { type Caller, coreFault, Name, parse } from "@keelson/core-contracts";
import { z } from "zod";
import type { Catalogue } from "./catalogue.js";

/** The operations that can act for one end user. In the few that have an `endUser` of their own, it chooses records. */
const END_USER_METHODS = [
  ...(["remember", "capture", "import", "messagesAdd", "correct", "manage", "review"] as const),
  ...(["recall", "read", "explain", "list", "profile", "resume", "context", "glance"] as const),
  ...(["decisions", "loops", "suggest", "ask", "eventsAdd", "eventsShow"] as const),
  ...(["run", "workflowRun", "workflowResume", "runsReport"] as const),
  ...(["runsStatus", "runsPause", "runsResume", "runsCancel"] as const),
] satisfies (keyof Catalogue)[];

export type EndUserMethod = (typeof END_USER_METHODS)[number];

/** Whether a method, and its command, can be told to act for an end user. */
export const takesEndUser = (method: string) => END_USER_METHODS.some((one) => one === method);

const Named = z.object({ endUser: Name });

/**
 * Takes `endUser` out of a method's input, and narrows the caller to them. One that is present but
 * undefined is refused, since the call would then be for everyone. This is for a program's or an
 * operator's own input, and never for a model's, which must not choose whose memory it reads.
 */
export function applyEndUser(caller: Caller, given: unknown): { caller: Caller; input: unknown } {
  if (typeof given !== "object" || given === null || !("endUser" in given))
    return { caller, input: given };
  const { endUser: _, ...input } = given;
  const { endUser } = parse(Named, given);
  const { onBehalfOf = { endUser, conversation: caller.conversation } } = caller;
  if (onBehalfOf.endUser !== endUser)
    throw coreFault("scope_denied", "This caller acts for another end user already.");
  return { caller: { ...caller, conversation: undefined, onBehalfOf }, input };
}
