import {
  type Caller,
  Name,
  parseJsonObject,
  requireEndUser,
  sha256,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { ProxyRequest } from "../request.js";

const Named = z.object({
  safety_identifier: z.unknown().optional(),
  user: z.unknown().optional(),
  metadata: z.object({ user_id: z.unknown().optional() }).optional().catch(undefined),
});

/**
 * The customer whom a request's body names, in the field that OpenAI or Anthropic has for that. It is ignored for a
 * caller that already acts for a customer, or for a person.
 */
export function readEndUser(request: ProxyRequest): string | undefined {
  const { caller } = request;
  if (caller.onBehalfOf || caller.binding?.identifier !== undefined) return undefined;

  const { safety_identifier, user, metadata } = Named.parse(request.body);
  const [given] = [safety_identifier, user, metadata?.user_id].flatMap((id) =>
    ["string", "number", "bigint"].includes(typeof id) && `${id}`.trim() ? `${id}` : [],
  );
  if (given === undefined) return undefined;

  // Claude Code's id changes with each session. Its user would be a new customer each time.
  const device = parseJsonObject(given)?.device_id;
  const id =
    typeof device === "string"
      ? device
      : given.replace(/(?<=^user_\w+_account_[\w-]*)_session_[\w-]+$/, "");
  // A provider takes ids that Keelson could not show or store, and those are told apart by their digests.
  return Name.safeParse(id).data ?? sha256(id);
}

/**
 * The request's caller, acting for this end user unless it acts for one already. With no end user, it is kept to the
 * conversation, whose id may be one that was made for it.
 */
export function narrowCaller(
  { caller, conversation: named }: ProxyRequest,
  endUser?: string,
  conversation = named,
): Caller {
  if (caller.onBehalfOf) return caller;
  if (endUser !== undefined) return { ...caller, onBehalfOf: { endUser, conversation: named } };
  requireEndUser(caller);
  return { ...caller, conversation };
}
