import { allows } from "@keelson/core-contracts";
import type { Hit } from "@keelson/retrieval";
import type { EarlierProject, ReadContext } from "../deps.js";
import { toIds } from "../indexing/find.js";
import { loadRecords, loadVersion } from "../model/records.js";

/** Lists the other projects that hold memory of the repository which the caller works in. */
export async function listEarlierProjects({
  caller: { workplace, grant },
  reader,
  projects,
}: ReadContext): Promise<EarlierProject[]> {
  const earlier = workplace?.folder ? await projects?.listEarlier(reader, workplace.folder) : [];
  return (earlier ?? []).filter(({ project }) => allows(grant.projects, project));
}

/**
 * Lists the other projects that are wholly the caller's repository's, if `project` is the one that it
 * works in. Version 0.1 made one for each submodule, and for each clone under another name.
 */
export async function listSiblingProjects(from: ReadContext, project: string): Promise<string[]> {
  if (project !== from.caller.workplace?.project) return [];
  const earlier = await listEarlierProjects(from);
  return earlier.filter(({ until }) => until === undefined).map((one) => one.project);
}

/** Keeps the hits that were stored by a time. An item's own time cannot tell, since a writer chooses it. */
export async function dropLaterHits(from: ReadContext, hits: readonly Hit[], until: number) {
  const records = await loadRecords(from, toIds(hits));
  const kept: Hit[] = [];
  for (const hit of hits) {
    const record = records.get(hit.id);
    const storedAt =
      record?.kind === "message"
        ? record.recordedAt
        : record && (await loadVersion(from, record, hit.version ?? ""))?.createdAt;
    if (storedAt !== undefined && storedAt <= until) kept.push(hit);
  }
  return kept;
}
