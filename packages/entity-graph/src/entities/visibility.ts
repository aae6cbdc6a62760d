import {
  allows,
  type Caller,
  type Grant,
  type Membership,
  mayKnowEntity,
} from "@keelson/core-contracts";
import { loadChannel } from "../channels/channel.js";
import type { GraphReader } from "../deps.js";
import { listIdentities, type StoredEntity } from "./records.js";

export const toMembership = ({ id, body }: StoredEntity): Membership => ({
  id,
  trust: body.trust,
  projects: body.grant.projects,
});

/** Whether a caller may know that an entity exists. A stranger belongs to the projects of the channel that they came by. */
export async function isVisible(from: GraphReader, caller: Caller, entity: StoredEntity) {
  if (listIdentities(entity).includes(caller.entityId)) return true;
  if (mayKnowEntity(caller, toMembership(entity))) return true;
  const { stranger, identifiers, grant } = entity.body;
  for (const { channel } of stranger && grant.projects === "all" ? identifiers : []) {
    const open = (await loadChannel(from, channel))?.grant.projects ?? [];
    if (open === "all" || open.some((one) => allows(caller.grant.projects, one))) return true;
  }
  return false;
}

/** A grant as the caller is shown it: without the names of projects that are closed to them. */
export const hideOtherProjects = ({ grant: own }: Caller, grant: Grant): Grant =>
  grant.projects === "all"
    ? grant
    : { ...grant, projects: grant.projects.filter((one) => allows(own.projects, one)) };

export async function filterVisible(
  from: GraphReader,
  caller: Caller,
  entities: readonly StoredEntity[],
) {
  const visible: StoredEntity[] = [];
  for (const entity of entities) if (await isVisible(from, caller, entity)) visible.push(entity);
  return visible;
}
