import { highestSensitivity, isPermitted, isWithin } from "@keelson/core-contracts/internal";
import type { Seen } from "@keelson/safety/internal";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search } from "../indexing/find.js";
import { SENSITIVE_DOMAINS } from "../model/labels.js";
import type { Item } from "./item.js";
import { readItems } from "./read-hits.js";

const MAX_SEARCHES = 40;
/** A search goes by its 30 rarest words, so a long text is looked up a piece at a time. */
const PIECE = /[\s\S]{1,400}(?=\s|$)|[\s\S]{1,400}/g;

/** An item as the checkpoint weighs it. One that has been corrected since vouches for nothing. */
export function toEvidence({
  id,
  text,
  origin,
  sensitivity,
  domain = "",
  conversation = "",
  outdated,
}: Item): Seen {
  return {
    kind: "memory",
    id,
    text,
    origin: outdated && origin !== "external" ? "agent" : origin,
    sensitivity: highestSensitivity(
      sensitivity,
      SENSITIVE_DOMAINS.includes(domain) ? "private" : "public",
    ),
    savedIn: /^run_\w+$/.test(conversation) ? conversation : undefined,
  };
}

/**
 * The memories that may mention these values, and whatever is confidential that these texts may
 * repeat. It does not matter whether they were recalled, or through which entrance.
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
      for (const seen of (await readItems(from, hits)).map(toEvidence).filter(keeps))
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
  await look(pieces, [], ({ sensitivity = "internal" }) => !isWithin("internal", sensitivity));
  // A message that turned up only because it is private was not said in this conversation.
  return [...found].map(([key, seen]) => (vouching.has(key) ? seen : { ...seen, origin: "agent" }));
}
