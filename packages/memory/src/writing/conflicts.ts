import { FULL_GRANT, isTrustedOrigin } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search, toIds } from "../indexing/find.js";
import { canConflict, type MemoryType } from "../model/labels.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { isInScope } from "../model/visibility.js";
import { createVoiceComparer } from "../people/links.js";
import { NO_REPLACEMENT } from "../statements/find-replacement.js";
import { areAtOdds, readClaim } from "../text/contradiction.js";

export interface ConflictQuery {
  readonly project: string;
  readonly text: string;
  readonly type: MemoryType;
  readonly endUser?: string;
  readonly voice?: string;
  readonly people?: string[];
  readonly validFrom: number;
  readonly validUntil?: number;
  /** The memory that the statement revises or replaces, and so is expected to disagree with. */
  readonly replaces?: string;
}

/** The memories that a statement seems to contradict. */
export interface Conflicts {
  readonly ids: string[];
  readonly withTrusted: boolean;
  /** The conflicts to show in the caller's receipt. */
  readonly told: { readonly conflicts?: string[] };
}

export const NO_CONFLICTS: Conflicts = { ids: [], withTrusted: false, told: {} };

/**
 * Finds the active memories that a statement seems to contradict. The search ignores the caller's
 * scope, so that anyone who can see both memories is warned. Only conflicts within that scope
 * affect what the caller is told.
 */
export async function findConflicts(
  from: ReadContext,
  claim: ConflictQuery,
  { imported = false, replacement = NO_REPLACEMENT } = {},
): Promise<Conflicts> {
  const { project, text, type, endUser, validFrom, validUntil, replaces } = claim;
  const onBehalfOf = endUser === undefined ? undefined : { endUser };
  const unbounded = { ...from, caller: { ...from.caller, grant: FULL_GRANT, onBehalfOf } };
  // An imported memory is compared only with trusted ones, because comparing all pairs would take
  // quadratic time.
  const among = imported ? [facet.trusted] : [];
  const facets = [facet.kind("memory"), facet.status("active"), ...among].map((one) => [one]);
  const overlapping = { openAt: Math.max(validFrom, from.now()), begunBy: validUntil };

  const { hits = [] } = canConflict(type)
    ? await search(unbounded, { project, query: text, facets, ...overlapping, limit: 20 })
    : {};
  const { replaced, replacedBy, contested, isOwn, isAnothers } = replacement;
  const idsIn = (memories: readonly StoredMemory[]) => memories.map(({ id }) => id);
  const settled = [replaces, replacedBy?.id, ...idsIn(replaced)];
  const similar = await loadMemories(from, [...toIds(hits), ...idsIn(contested)]);
  const areApart = await createVoiceComparer(from, [claim, ...similar.map(({ body }) => body)]);
  const parsed = readClaim(text);
  const all = similar
    .filter((memory) => !isAnothers(memory))
    .filter(
      ({ id, body }) =>
        !settled.includes(id) &&
        body.endUser === endUser &&
        !areApart(claim, body) &&
        canConflict(body.type) &&
        (idsIn(contested).includes(id) || areAtOdds(parsed, readClaim(body.text))),
    );
  const visible = all.filter((memory) => isInScope(from.caller, memory));
  return {
    ids: idsIn(all),
    // Nobody's word waits for a review against their own.
    withTrusted: visible.some((memory) => isTrustedOrigin(memory.origin) && !isOwn(memory)),
    told: visible.length > 0 ? { conflicts: idsIn(visible).slice(0, 2) } : {},
  };
}
