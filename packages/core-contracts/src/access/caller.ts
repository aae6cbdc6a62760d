import { DEFAULT_PROJECT } from "../input/names.js";
import { type Origin, weakestOrigin } from "../provenance/origin.js";
import type { EntityKind } from "./entity-kind.js";
import { FULL_GRANT, type Grant } from "./grant.js";
import { PROFILE_GRANTS } from "./profile.js";
import type { Trust } from "./trust.js";

/** Who is acting. It is made from a credential, never from a request's arguments. */
export interface Caller {
  readonly entityId: string;
  /** After a merge, every id of the same person. `entityId` stays the one that the credential was given to. */
  readonly identities?: readonly string[];
  readonly kind: EntityKind;
  readonly trust: Trust;
  /** The key that was presented, if one was. */
  readonly keyId?: string;
  /** How it reached Keelson. With one, its access is looked up again at each step. */
  readonly binding?: Binding;
  /** What the entity, the channel and the key all allow. */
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

export interface Binding {
  readonly channel: string;
  readonly keyHash?: string;
  /** In place of that, for work that goes on after the key has been rotated. */
  readonly keyId?: string;
  /** Who the channel says the person is. */
  readonly identifier?: string;
  /** The channel's own, for a request that names none. */
  readonly project?: string;
}

export interface Workplace {
  readonly project?: string;
  /** The owner has asked that nothing from here be stored. */
  readonly excluded: boolean;
  /** It was excluded until this time, and what was said by then stays out. */
  readonly excludedUntil?: number;
}

/** The project that a caller means when it names none. */
export function defaultProjectOf({ grant: { projects }, binding, workplace }: Caller): string {
  const only = projects !== "all" && projects.length === 1 ? projects[0] : undefined;
  return only ?? binding?.project ?? workplace?.project ?? DEFAULT_PROJECT;
}

/** Whether something was done by this caller, under any of its identities. */
export const isOwnActor = ({ entityId, identities }: Caller, actor: string) =>
  actor === entityId || identities?.includes(actor) === true;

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
