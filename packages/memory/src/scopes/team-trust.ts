import { deriveId, FULL_GRANT } from "@keelson/core-contracts";
import { draft, payloadOf } from "@keelson/event-store";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { TeamTrusted } from "../model/events.js";

/* Each change journals all the trusted ids of a project, so that a hook reads one event. */

const toStream = (project: string) => deriveId("trust", project);

/** The ids of the team's lines that a person has trusted, on any branch. */
export async function loadTrustedIds({ journal, reader }: ReadContext, project: string) {
  const latest = { project, stream: toStream(project), order: "newest", limit: 1 } as const;
  const [event] = (await journal.query(reader, FULL_GRANT, latest)).items;
  return new Set((event && payloadOf(TeamTrusted, event))?.ids);
}

/** Returns for how many lines it has changed. */
export async function changeTrust(
  to: WriteContext,
  project: string,
  { trusted = [], revoked = [] }: { trusted?: readonly string[]; revoked?: readonly string[] },
): Promise<number> {
  await lockProjects(to, [project]);
  const ids = await loadTrustedIds(to, project);
  const changed = [
    ...revoked.filter((id) => ids.delete(id)),
    ...trusted.filter((id) => !ids.has(id) && ids.add(id)),
  ];
  if (changed.length === 0) return 0;
  const envelope = { project, stream: toStream(project), actor: to.caller.entityId };
  await to.journal.append(to.tx, [
    draft(TeamTrusted, { ids: [...ids] }, { ...envelope, origin: to.caller.speaksAs.user }),
  ]);
  return changed.length;
}
