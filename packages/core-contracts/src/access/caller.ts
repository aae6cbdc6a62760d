import { z } from "zod";
import { coreFault } from "../faults/fault.js";
import { DEFAULT_PROJECT } from "../input/names.js";
import { type Origin, weakestOrigin } from "../provenance/origin.js";
import { isWithin, type Sensitivity } from "../provenance/sensitivity.js";
import { allows, FULL_GRANT, type Grant, type Permission } from "./grant.js";
import { PROFILE_GRANTS } from "./profile.js";

export const Trust = z.enum(["untrusted", "sub-user", "trusted-user", "delegate", "admin"]);
export type Trust = z.infer<typeof Trust>;

export const EntityKind = z.enum(["person", "agent", "service"]);
export type EntityKind = z.infer<typeof EntityKind>;

/** Who is acting. It is made from a credential, never from a request's arguments. */
export interface Caller {
  readonly entityId: string;
  readonly kind: EntityKind;
  readonly trust: Trust;
  /** The key that was presented, if one was. */
  readonly keyId?: string;
  /** What the entity and its credential both allow. */
  readonly grant: Grant;
  /** The strongest origin that this caller's user and system text can have. */
  readonly speaksAs: { readonly user: Origin; readonly system: Origin };
  /** In place of that, for the messages that its own program sends to a model through the gateway. */
  readonly chatsAs?: Caller["speaksAs"];
  /** Set when a service acts for one of its customers. It only narrows. */
  readonly onBehalfOf?: { readonly endUser: string; readonly conversation?: string };
  /** The repository that it works in, where a host knows. It gives a default, and grants nothing. */
  readonly workplace?: Workplace;
}

export interface Workplace {
  readonly project?: string;
  /** The owner has asked that nothing from here be stored. */
  readonly excluded: boolean;
  /** It was excluded until this time, and what was said by then stays out. */
  readonly excludedUntil?: number;
}

/** The project that a caller means when it names none. */
export function defaultProjectOf({ grant: { projects }, workplace }: Caller): string {
  const only = projects !== "all" && projects.length === 1 ? projects[0] : undefined;
  return only ?? workplace?.project ?? DEFAULT_PROJECT;
}

/** Whoever holds the store itself: the CLI, or the program that embeds Keelson. */
export const OWNER: Caller = {
  entityId: "owner",
  kind: "person",
  trust: "admin",
  grant: FULL_GRANT,
  speaksAs: { user: "user", system: "user" },
};

/** A process on this machine that presented no key, such as an MCP client on stdio. */
export const LOCAL_AGENT: Caller = {
  entityId: "local-agent",
  kind: "agent",
  trust: "sub-user",
  grant: {
    ...PROFILE_GRANTS.agent,
    permissions: ["memory:read", "memory:propose", "memory:write", "query"],
  },
  speaksAs: { user: "agent", system: "agent" },
};

/** The same caller, where a model writes the arguments: whatever the key, they are no person's words. */
export function throughModel(caller: Caller): Caller {
  const { user, system } = caller.speaksAs;
  const speaksAs = { user: weakestOrigin(user, "agent"), system: weakestOrigin(system, "agent") };
  return { ...caller, speaksAs };
}

/** A person, with no model between them and Keelson. */
export const isPersonSpeaking = ({ kind, speaksAs }: Caller) =>
  kind === "person" && speaksAs.user === "user";

/** These reach across the whole store, so they count only in a grant that does too. */
const STORE_WIDE: readonly Permission[] = ["entities:manage", "store:manage"];

export function isPermitted({ grant, onBehalfOf }: Caller, permission: Permission): boolean {
  if (!allows(grant.permissions, permission)) return false;
  if (!STORE_WIDE.includes(permission)) return true;
  const { projects, domains, sensitivity } = grant;
  return projects === "all" && domains === "all" && sensitivity === "secret" && !onBehalfOf;
}

export function requirePermission(caller: Caller, permission: Permission): void {
  if (isPermitted(caller, permission)) return;
  const advice = STORE_WIDE.includes(permission)
    ? "Use an owner's key that is open to every project."
    : "Use a key whose profile has it.";
  throw coreFault("permission_denied", `This needs the ${permission} permission. ${advice}`);
}

/** Refuses a project, or a sensitivity, that the caller's grant does not reach. */
export function requireScope({ grant }: Caller, project: string, level: Sensitivity = "public") {
  if (!allows(grant.projects, project)) {
    const open = [...grant.projects].join(", ") || "none";
    throw coreFault("scope_denied", `project ${project} is closed to this key. Open: ${open}.`);
  }
  if (!isWithin(grant.sensitivity, level)) {
    const advice = `Use ${grant.sensitivity} or lower.`;
    throw coreFault("scope_denied", `sensitivity ${level} is above this key's ceiling. ${advice}`);
  }
}
