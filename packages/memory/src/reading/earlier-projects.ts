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

/** Keeps the hits that were stored by a time. An item's own time cannot tell, since a writer chooses it. */
export async function keepStoredBy(from: ReadContext, hits: readonly Hit[], until: number) {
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
