import { requireScope } from "@keelson/core-contracts";
import type { Browse, Hit, Search } from "@keelson/retrieval";
import type { Reading } from "../deps.js";
import { loadMemories } from "../model/records.js";

/* The index, as one caller may see it. Every search and list comes through here. */

export function search({ index, reader, caller }: Reading, request: Search) {
  requireScope(caller, request.project);
  return index.search(reader, caller.grant, { ...request, endUser: caller.onBehalfOf?.endUser });
}

export function browse({ index, reader, caller }: Reading, request: Browse) {
  requireScope(caller, request.project);
  return index.browse(reader, caller.grant, { ...request, endUser: caller.onBehalfOf?.endUser });
}

export const idsOf = (hits: readonly Hit[]) => hits.map(({ id }) => id);

export async function browseMemories(from: Reading, request: Browse) {
  return loadMemories(from, idsOf((await browse(from, request)).items));
}

export const projectsOf = ({ index, reader, caller }: Reading) =>
  index.projects(reader, caller.grant);
