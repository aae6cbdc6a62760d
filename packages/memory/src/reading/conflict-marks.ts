import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, toIds } from "../indexing/find.js";
import { canConflict } from "../model/labels.js";
import { applyValidTime } from "../model/lifecycle.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { isInScope, mayReachEveryEndUser } from "../model/visibility.js";
import { createVoiceComparer } from "../people/links.js";
import { areRivals } from "../statements/compare-statements.js";
import { isLikelyContradiction } from "../text/contradiction.js";

/** Only this many memories are compared pair by pair. The rest rely on their stored links. */
const MAX_COMPARED = 20;

/**
 * Maps each memory's id to the memories that it conflicts with now. Stored links are checked again,
 * because either side may have changed. Memories that are shown together are compared too.
 */
export async function findCurrentConflicts(from: ReadContext, memories: readonly StoredMemory[]) {
  const isLive = ({ status, body }: StoredMemory) =>
    canConflict(body.type) &&
    ["active", "candidate"].includes(applyValidTime(status, body.validUntil, from.now()));
  const live = memories.filter(isLive);

  const linked = live.flatMap(({ body }) => body.conflicts);
  for (const project of new Set(live.map((memory) => memory.project))) {
    const facets = [live.map(({ id }) => facet.conflictsWith(id))];
    const everyEndUser = mayReachEveryEndUser(from.caller);
    linked.push(...toIds((await browse(from, { project, facets, everyEndUser })).items));
  }
  const neighbours = live.slice(0, MAX_COMPARED).map(({ id }) => id);
  const others = (await loadMemories(from, [...linked, ...neighbours])).filter(
    (other) => isLive(other) && isInScope(from.caller, other),
  );

  const isWorthComparing = (a: StoredMemory, b: StoredMemory) =>
    areLinked(a, b) || (neighbours.includes(a.id) && neighbours.includes(b.id));
  const areApart = await createVoiceComparer(
    from,
    [...live, ...others].map(({ body }) => body),
  );
  return new Map(
    live.map((one) => [
      one.id,
      others.filter(
        (other) =>
          isWorthComparing(one, other) &&
          !areApart(one.body, other.body) &&
          areInConflict(one, other),
      ),
    ]),
  );
}

const areLinked = (a: StoredMemory, b: StoredMemory) =>
  a.body.conflicts.includes(b.id) || b.body.conflicts.includes(a.id);

function areInConflict(a: StoredMemory, b: StoredMemory): boolean {
  const isSettled = ({ body }: StoredMemory, { id, body: other }: StoredMemory) =>
    body.compatible.includes(id) ||
    body.supersedes.includes(id) ||
    (body.validUntil ?? Infinity) <= other.validFrom;
  if (a.id === b.id || a.project !== b.project || a.body.endUser !== b.body.endUser) return false;
  if (isSettled(a, b) || isSettled(b, a)) return false;
  const texts = [a.body.text, b.body.text] as const;
  return isLikelyContradiction(...texts) || (areLinked(a, b) && areRivals(...texts));
}
