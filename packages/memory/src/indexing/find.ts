import { type Caller, requireScope } from "@keelson/core-contracts";
import type { Hit, Search } from "@keelson/retrieval";
import { type BrowseRequest, RankingSignal } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { isInAudience, listAudiences } from "../model/audience.js";
import { isMemory, loadRecords } from "../model/records.js";
import { facet } from "./facets.js";

/* The index, as one caller may see it. Every search and list comes through here. */

/**
 * By default every ranking signal is ignored, which finds the entries that share the query's words.
 */
export function search(
  { index, reader, caller, now }: ReadContext,
  request: Omit<Search, "now"> & { now?: number },
) {
  requireScope(caller, request.project);
  const own = { now: request.now ?? now(), ...toCustomerFilter(caller) };
  return index.search(reader, caller.grant, {
    ignoring: RankingSignal.options,
    ...request,
    ...own,
  });
}

export function countKeyWords(
  { index, reader, caller }: ReadContext,
  request: Pick<Search, "project" | "query">,
) {
  requireScope(caller, request.project);
  return index.countKeyWords(reader, caller.grant, {
    ...request,
    ...toCustomerFilter(caller),
    countsVisibleOnly: true,
    ignoring: ["speakers", "dates", "typos"],
  });
}

export function browse({ index, reader, caller }: ReadContext, request: BrowseRequest) {
  requireScope(caller, request.project);
  return index.browse(reader, caller.grant, { ...request, ...toCustomerFilter(caller) });
}

/** Whether a project has a memory that no longer holds. Most have none, which saves searching for one. */
export async function hasEndedMemories(from: ReadContext, project: string): Promise<boolean> {
  const ended = { project, endedBy: from.now(), facets: [[facet.ends]], limit: 1 };
  return (await browse(from, ended)).items.length > 0;
}

function toCustomerFilter(caller: Caller) {
  const except = listAudiences(caller)?.map(facet.audience);
  return {
    endUser: caller.onBehalfOf?.endUser,
    hidden: except && { facet: facet.unshared, except },
  };
}

export const toIds = (hits: readonly Hit[]) => hits.map(({ id }) => id);

/** Loads the records of hits. Audiences are checked again, since an entry from before they were indexed has none. */
export async function loadHitRecords(from: ReadContext, hits: readonly Hit[]) {
  const records = await loadRecords(from, toIds(hits));
  return new Map([...records].filter(([, record]) => isInAudience(from.caller, record)));
}

export async function browseMemories(from: ReadContext, request: BrowseRequest) {
  const records = await loadHitRecords(from, (await browse(from, request)).items);
  return [...records.values()].filter(isMemory);
}

export const listIndexedProjects = ({ index, reader, caller }: ReadContext) =>
  index.projects(reader, caller.grant);
