import type { Caller } from "@keelson/core-contracts";
import { Name, parse } from "@keelson/core-contracts";
import { z } from "zod";

/** A header holds Latin-1 at best, so anything else comes percent-encoded. */
export const HeaderName = z
  .string()
  .min(1)
  .transform((text, context) => {
    try {
      return decodeURIComponent(text);
    } catch {
      context.addIssue("must write % as %25");
      return z.NEVER;
    }
  })
  .pipe(Name);

export const CustomerHeaders = z.object({
  "x-keelson-end-user": HeaderName.optional().describe("The customer for whom the key acts."),
  "x-keelson-conversation": HeaderName.optional().describe("Your own id for the conversation."),
});

/** Narrows a caller to the customer whom the headers name. Any key may do this, on any route. */
export function narrowToCustomer(caller: Caller, headers: Record<string, string>) {
  const { "x-keelson-end-user": endUser, "x-keelson-conversation": conversation } = parse(
    CustomerHeaders,
    headers,
  );
  return {
    caller:
      endUser === undefined
        ? { ...caller, conversation }
        : { ...caller, onBehalfOf: { endUser, conversation } },
    conversation,
  };
}
