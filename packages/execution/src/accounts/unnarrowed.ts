import { type Caller, coreFault } from "@keelson/core-contracts/internal";

/** A run repeats what it recalled, and its events carry neither a domain nor an end user. */
export function unnarrowed(caller: Caller): Caller {
  if (caller.grant.domains === "all" && !caller.onBehalfOf) return caller;
  throw coreFault(
    "scope_denied",
    "Reading runs back needs a key that is open to every domain and end user.",
  );
}
