import { isPermitted } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { listIndexedProjects } from "../indexing/find.js";

/**
 * Lists the projects that have something to recall. A caller who may read events also gets those
 * that have only runs or apps' events.
 */
export async function listProjects(from: ReadContext): Promise<string[]> {
  const { journal, reader, caller } = from;
  const found = new Set(await listIndexedProjects(from));
  const readsEvents = isPermitted(caller, "events:read") && !caller.onBehalfOf;
  for (const project of readsEvents ? await journal.projects(reader, caller.grant) : []) {
    if (found.has(project)) continue;
    const latest = { project, without: "memory.*", order: "newest", limit: 20 } as const;
    const { items } = await journal.query(reader, caller.grant, latest);
    // An erased project keeps its chain, and the record of its erasure.
    if (items.some(({ type, payload }) => payload !== undefined && !type.startsWith("journal.")))
      found.add(project);
  }
  return [...found].sort();
}
