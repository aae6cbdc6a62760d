import { highestSensitivity, isPermitted, isWithinCeiling } from "@keelson/core-contracts";
import type { Seen } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search } from "../indexing/find.js";
import { SENSITIVE_DOMAINS } from "../model/labels.js";
import type { Item } from "./item.js";
import { readItems } from "./read-hits.js";
import { readChatRun } from "./stored-turns.js";

const MAX_SEARCHES = 40;
/** A search goes by its 30 rarest words, so a long text is looked up a piece at a time. */
const PIECE = /[\s\S]{1,400}(?=\s|$)|[\s\S]{1,400}/g;

/**
 * Converts an item to the checkpoint's evidence. An item that no longer holds is downgraded, so that it cannot
 * vouch for a value. So is a message from a chat at the gateway, or an address that a customer had
 * pasted once would be trusted in all their later chats.
 */
export function toEvidence({
  id,
  text,
  origin,
  sensitivity,
  domain = "",
  conversation = "",
  outdated,
  status = "active",
  ref,
}: Item): Seen {
  const hasEnded = outdated || status === "stale" || status === "superseded";
  return {
    kind: "memory",
    id,
    text,
    origin: (hasEnded || readChatRun(ref)) && origin !== "external" ? "agent" : origin,
    sensitivity: highestSensitivity(
      sensitivity,
      SENSITIVE_DOMAINS.includes(domain) ? "private" : "public",
    ),
    savedIn: /^run_\w+$/.test(conversation) ? conversation : undefined,
  };
}

/**
 * Finds the memories that may mention these values, and any confidential text that the outgoing
 * texts may repeat. It searches the store, so it does not matter whether or how they were recalled.
 */
export async function findEvidence(
  from: ReadContext,
  project: string,
  { values, outgoing }: { values: string[]; outgoing: string[] },
): Promise<Seen[]> {
  if (!isPermitted(from.caller, "memory:read")) return [];
  const found = new Map<string, Seen>();
  async function look(
    queries: readonly string[],
    facets: string[][],
    keeps: (seen: Seen) => boolean,
  ) {
    for (const query of queries.slice(0, MAX_SEARCHES)) {
      const { hits } = await search(from, {
        project,
        query: query.slice(0, 2000),
        facets,
        openAt: from.now(),
        limit: 20,
      });
      for (const seen of (await readItems(from, hits, { isEvidence: true }))
        .map(toEvidence)
        .filter(keeps))
        found.set(`${seen.id} ${seen.text}`, seen);
    }
  }
  await look(values, [[facet.kind("memory")]], () => true);
  const pieces =
    outgoing
      .join("\n")
      .slice(0, 400 * MAX_SEARCHES)
      .match(PIECE) ?? [];
  const vouching = new Set(found.keys());
  await look(
    pieces,
    [],
    ({ sensitivity = "internal" }) => !isWithinCeiling("internal", sensitivity),
  );
  // An item that was found only for being confidential was not said in this conversation, so it
  // must not vouch for a value.
  return [...found].map(([key, seen]) => (vouching.has(key) ? seen : { ...seen, origin: "agent" }));
}
