import { isPermitted, isPersonalProject } from "@keelson/core-contracts";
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
    if (await hasEvents(from, project)) found.add(project);
  }
  return [...found].filter((project) => !isPersonalProject(project)).sort();
}

/** An erased project keeps its chain, the record of its erasure and its usage, and none of those counts. */
const isContent = (type: string) => !/^(journal|memory|usage)\./.test(type);

async function hasEvents({ journal, reader, caller }: ReadContext, project: string) {
  const { items } = await journal.query(reader, caller.grant, {
    project,
    order: "newest",
    limit: 20,
  });
  if (items.some(({ type, payload }) => payload !== undefined && isContent(type))) return true;
  // The latest events may all be from the erasure of one customer.
  const types = (await journal.retention.typesStored(reader)).filter(
    (one) => one.project === project && isContent(one.type),
  );
  for (const one of types)
    for await (const kept of journal.retention.aged(reader, {
      ...one,
      before: Number.MAX_SAFE_INTEGER,
    }))
      if (kept.length > 0) return true;
  return false;
}
