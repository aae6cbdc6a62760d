import { type Item, type ReadContext, readItemsById } from "@keelson/memory";
import { type Claim, toItemEvidence } from "../evidence/evidence.js";
import { quoteAsClaim } from "../evidence/quote.js";
import type { AskContext, TierAnswer } from "./ask-context.js";

const MAX_CONFLICTS = 5;

/**
 * Adds a claim for each pair of memories that seem to disagree, where the answer cites one of the
 * pair. The other is quoted even if it was not recalled or the model ignored it, unless it is
 * waiting for review.
 */
export async function addConflictClaims(
  from: ReadContext,
  asking: AskContext,
  read: readonly Item[],
  finding: TierAnswer,
): Promise<TierAnswer> {
  const cited = new Set(finding.claims.flatMap(({ citations }) => citations.map(({ id }) => id)));
  const pairs = new Map<string, string[]>();
  for (const { id, conflicts = [] } of read.filter((item) => cited.has(item.id))) {
    for (const other of conflicts.filter(({ status }) => status === "active")) {
      const pair = [id, other.id].sort();
      pairs.set(pair.join(), pair);
    }
  }

  const conflicts: Claim[] = [];
  const quotations = new Set<string>();
  for (const pair of [...pairs.values()].slice(0, MAX_CONFLICTS)) {
    const items = (await readItemsById(from, pair)).sort(
      (a, b) => Date.parse(a.time) - Date.parse(b.time),
    );
    // Each side is worded as it was found, so that its own claim is known for a repeat.
    const sides = items.map((item) => {
      const later = read.find(({ id }) => id === item.id)?.later;
      return quoteAsClaim(toItemEvidence({ ...item, later }), asking);
    });
    if (sides.length < 2) continue;
    for (const { text } of sides) quotations.add(text);
    conflicts.push({
      text: `These seem to conflict. ${sides.map(({ text }) => text).join(" ")}`,
      citations: sides.flatMap(({ citations }) => citations),
      conflict: true,
    });
  }

  const others = finding.claims.filter(({ text }) => !quotations.has(text));
  return { ...finding, claims: [...conflicts, ...others] };
}
