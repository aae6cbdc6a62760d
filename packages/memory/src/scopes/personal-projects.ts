import {
  type Caller,
  isOwnActor,
  isPersonalProject,
  isPersonSpeaking,
  LOCAL_AGENT,
  OWNER,
  servesCustomer,
  toPersonalProject,
} from "@keelson/core-contracts";
import { SYSTEM_CALLER } from "../upkeep/system-caller.js";

/*
 * A person's memories for all their projects are stored in one more project, which is theirs. No request can name it,
 * and a grant of every project does not include another person's.
 */

/** An agent on this machine that has no key works for the owner. */
export const toPersonId = (actor: string) =>
  actor === LOCAL_AGENT.entityId ? OWNER.entityId : actor;

/** Lists the caller's personal projects, the one to write to first. Only a merged person has several. */
export function listPersonalProjects(caller: Caller): string[] {
  const { entityId, identities = [], grant, kind } = caller;
  const isOwners = isOwnActor(caller, OWNER.entityId) || entityId === LOCAL_AGENT.entityId;
  // Someone else may have been given only some projects, and those are then all of theirs.
  const isHeld = grant.projects !== "all" && (isOwners || caller.isHeldToProjects);
  if (isHeld || kind === "service" || servesCustomer(caller) || caller.trust === "untrusted")
    return [];
  return [...new Set([entityId, ...identities].map(toPersonId))].map(toPersonalProject);
}

/** Adds the caller's personal projects to a grant that lists its projects. */
export function grantPersonalProjects(caller: Caller): Caller {
  const { grant } = caller;
  if (grant.projects === "all") return caller;
  const projects = [...new Set([...grant.projects, ...listPersonalProjects(caller)])];
  return { ...caller, grant: { ...grant, projects } };
}

export const isOthersProject = (caller: Caller, project: string) =>
  isPersonalProject(project) &&
  caller.entityId !== SYSTEM_CALLER.entityId &&
  !listPersonalProjects(caller).includes(project);

/** A person needs no permission to review what is theirs alone. */
export const isOwnPersonalProject = (caller: Caller, project: string) =>
  isPersonSpeaking(caller) && listPersonalProjects(caller).includes(project);
