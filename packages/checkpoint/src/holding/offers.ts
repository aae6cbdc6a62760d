import { isIP } from "node:net";
import type { Allowance, Objection } from "@keelson/safety";
import { createAllowanceScoper, listObjections, quoteValue } from "@keelson/safety";
import { z } from "zod";
import type { HeldCall } from "./hold.js";

/** What each answer that goes beyond one call would allow, as the end of "It allows …". */
export const Offers = z.object({
  conversation: z.string().optional().describe("Missing if such a call is asked about each time."),
  always: z.string(),
});
export type Offers = z.infer<typeof Offers>;

/** Every offer to a person is worded here, from the very allowances that their answer would make. */
export function describeOffers(
  { tool, verdict, covers = [], endUser }: Omit<HeldCall, "kind" | "arguments">,
  project: string,
): Offers {
  const all = listObjections(verdict);
  const always = all.map(createAllowanceScoper(all)).map((one) => describeAlways(tool, one));
  const where = `in project ${project}${endUser === undefined ? "" : ` for ${quoteValue(endUser)}`}`;
  return {
    conversation:
      covers.length > 0
        ? `${joinPhrases(covers.map(describeScope))}, for the rest of this conversation`
        : undefined,
    always: `${joinPhrases(always)}, ${where}, until that is revoked`,
  };
}

const joinPhrases = (phrases: readonly string[]) => [...new Set(phrases)].join(", and ");

function describeAlways(tool: string, { reason, argument, value = "" }: Objection): string {
  if (argument === undefined) return `every call of ${tool} whose arguments the policy accepts`;
  if (reason === "unattended") return `${tool} in the schedule ${quoteValue(value)}`;
  if (reason === "definition_changed") return `${tool} with its new definition`;
  if (reason === "secret_leaving") return `${tool} with any ${value.slice(1, -1)} in ${argument}`;
  if (reason === "sensitive_leaving") return `${tool} with words of memory ${value} in ${argument}`;
  if (reason.startsWith("command_")) return `${tool} to run ${quoteValue(value)} in any folder`;
  const isHost = isIP(value) !== 0 || /^[\p{L}\d.-]+\.\p{L}{2,}$/u.test(value);
  return isHost && reason !== "path_not_allowed"
    ? `${tool} with any address at ${value} in ${argument}, to read or to send`
    : `${tool} with ${argument} ${quoteValue(value)}, whatever else the call has`;
}

/** Says what an allowance for one conversation covers. */
export function describeScope({ tool, scope, argument, value = "", source }: Allowance): string {
  const text = source?.author
    ? `what ${quoteValue(source.author)} wrote in ${source.name}`
    : source?.name;
  switch (scope) {
    case "read_host":
      return `reading pages at ${value}`;
    case "send_host":
      return `${tool} to send to any address at ${value}${text ? `, unless it comes from a text other than ${text}` : ""}`;
    case "read_folder":
      return `reading files in ${quoteValue(value)}`;
    case "write_folder":
      return `writing files in ${quoteValue(value)}`;
    case "read_file":
      return `reading ${quoteValue(value)} again`;
    case "write_file":
      return `any further edit of ${quoteValue(value)}`;
    case "command":
      return `running ${quoteValue(value)} again in the same folder`;
    case "source":
      return `${tool} with any "${argument}" that is in ${text}`;
    case "message":
      return `writing to anyone who is named in ${text}`;
    case "request":
      return `further calls of ${tool} that nobody asked for`;
    default:
      return `${tool} with ${argument} ${quoteValue(value)}`;
  }
}
