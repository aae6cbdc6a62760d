import { isDeepStrictEqual } from "node:util";
import { FULL_GRANT, toBatches } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { loadMemories } from "../model/records.js";
import { areAtOdds, areComparable, type ParsedClaim, readClaim } from "../text/contradiction.js";
import type { ConflictQuery } from "../writing/conflicts.js";

/**
 * An imported memory can conflict only with a trusted one. This keeps the trusted ones at hand, to
 * rule out most conflicts without a search of the index. It never rules out one that a search would find.
 */
export interface ConflictScreen {
  /** Takes in the trusted memories that are new to these projects. */
  refresh(
    from: ReadContext,
    projects: readonly string[],
    pause: () => Promise<void>,
  ): Promise<void>;
  /** Whether their trusted memories are still as they were then. */
  isCurrent(from: ReadContext, projects: readonly string[]): Promise<boolean>;
  mayConflict(claim: ConflictQuery): boolean;
}

/** Reading this many trusted memories costs about as much as one search. */
const READ_PER_SEARCH = 25;
const MAX_READ = 20_000;
/** A search is quicker than more comparisons. */
const MAX_COMPARED = 200;

interface TrustedMemories {
  state?: { count: number };
  /** False where there are too many to be worth reading. */
  isRead: boolean;
  readonly versions: Set<string>;
  readonly byTerm: Map<string, { claim: ParsedClaim; count: number }[]>;
}

/** Claims with no topic can conflict without a term in common, so they share the empty one. */
const listTerms = ({ terms, topics }: ParsedClaim, endUser: string | undefined) =>
  [...terms, ...(topics === 0 ? [[" ", 1] as const] : [])].map(([term, count]) => ({
    key: `${term}\n${endUser ?? ""}`,
    count,
  }));

/** `imported` is how many memories will be screened. */
export function createConflictScreen(imported: number): ConflictScreen {
  const known = new Map<string, TrustedMemories>();
  let room = Math.min(imported * READ_PER_SEARCH, MAX_READ);
  const readState = ({ index, reader }: ReadContext, project: string) =>
    index.readFacetState(reader, project, facet.trusted);

  return {
    async refresh(from, projects, pause) {
      for (const project of projects) {
        const trusted: TrustedMemories = known.get(project) ?? {
          isRead: true,
          versions: new Set(),
          byTerm: new Map(),
        };
        known.set(project, trusted);
        const state = await readState(from, project);
        if (isDeepStrictEqual(state, trusted.state)) continue;
        trusted.state = state;
        trusted.isRead &&= state.count - trusted.versions.size <= room;
        if (!trusted.isRead) continue;

        const request = { project, facets: [[facet.trusted]], everyEndUser: true };
        const { items } = await from.index.browse(from.reader, FULL_GRANT, request);
        const unread = items.filter(({ id, version }) => !trusted.versions.has(`${id}@${version}`));
        room -= unread.length;
        for await (const some of toBatches(unread, 100)) {
          await pause();
          for (const { id, version, body } of await loadMemories(
            from,
            some.map((hit) => hit.id),
          )) {
            trusted.versions.add(`${id}@${version}`);
            const claim = readClaim(body.text);
            for (const { key, count } of listTerms(claim, body.endUser))
              if (!trusted.byTerm.get(key)?.push({ claim, count }))
                trusted.byTerm.set(key, [{ claim, count }]);
          }
        }
      }
    },

    async isCurrent(from, projects) {
      for (const project of projects)
        if (!isDeepStrictEqual(await readState(from, project), known.get(project)?.state))
          return false;
      return true;
    },

    mayConflict({ project, text, endUser }) {
      const trusted = known.get(project);
      if (!trusted?.isRead) return true;
      if (trusted.versions.size === 0) return false;
      const claim = readClaim(text);
      const shared = new Map<ParsedClaim, number>();
      for (const { key, count } of listTerms(claim, endUser))
        for (const other of trusted.byTerm.get(key) ?? [])
          shared.set(other.claim, (shared.get(other.claim) ?? 0) + Math.max(count, other.count));

      let compared = 0;
      for (const [other, count] of shared)
        if (
          areComparable(claim, other, count) &&
          (++compared > MAX_COMPARED || areAtOdds(claim, other))
        )
          return true;
      return false;
    },
  };
}
