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
  /** How the caller reached Keelson. If this is set, the caller's access is looked up again at each step. */
  readonly binding?: CallerBinding;
  /** What the entity, the channel and the key all allow. */
  readonly grant: Grant;
  /** The strongest origin that this caller's user and system text can have. */
  readonly speaksAs: { readonly user: Origin; readonly system: Origin };
  /**
   * Replaces `speaksAs` for the messages that the caller's own program sends to a model through the
   * gateway.
   */
  readonly chatsAs?: Caller["speaksAs"];
  /** Set when a service acts for one of its customers. It can narrow access, and never widens it. */
  readonly onBehalfOf?: { readonly endUser: string; readonly conversation?: string };
  /** The conversation that a request is part of, if it names no end user. */
  readonly conversation?: string;
  /** Its key or its channel is open to some projects only, whatever its entity may do. */
  readonly isHeldToProjects?: boolean;
  /** The key works only for an end user. */
  readonly requiresEndUser?: boolean;
  /** The key's chats fill their end user's memory, and get it added, unless a request says otherwise. */
  readonly usesMemory?: boolean;
  /**
   * The repository that the caller works in, if the host knows. It supplies a default project, and
   * grants nothing.
   */
  readonly workplace?: Workplace;
}

/** The channel and credential through which a caller came, kept so that its access can be looked up again. */
export interface CallerBinding {
  readonly channel: string;
  readonly keyHash?: string;
  /** Replaces `keyHash` for work that must continue after the key has been rotated. */
  readonly keyId?: string;
  /** Who the channel says the person is. */
  readonly identifier?: string;
  /** The channel's default project, for a request that names none. */
  readonly project?: string;
}

/** The repository that a caller works in, and whether Keelson may store anything from it. */
export interface Workplace {
  readonly project?: string;
  /** The folder that decided the project, if one did. */
  readonly folder?: string;
  /** Where the caller works, whatever decided the project. */
  readonly workingFolder?: string;
  /** The coding client that is at work, such as `codex`, and its own folder of settings if that is known. */
  readonly client?: { readonly name: string; readonly folder?: string };
  /** For the user: which other project may be this repository's, and how to take that one. */
  readonly notice?: {
    readonly text: string;
    /** A `.keelson-project` file waits for the user's answer. */
    readonly isWaiting: boolean;
  };
  /** The owner has asked that nothing from here be stored. */
  readonly excluded: boolean;
  /** The repository was excluded until this time. Anything said before then is still not stored. */
  readonly excludedUntil?: number;
}

/** The project that a caller means when it names none. */
export function resolveDefaultProject({ grant: { projects }, binding, workplace }: Caller): string {
  const only = projects !== "all" && projects.length === 1 ? projects[0] : undefined;
  return only ?? binding?.project ?? workplace?.project ?? DEFAULT_PROJECT;
}

/** Whether `actor` is this caller, under any of its identities. */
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

/**
 * Returns the caller to use when a model writes the arguments. Whatever its key, its text then
 * counts as `agent` at best.
 */
export function limitToAgentOrigin(caller: Caller): Caller {
  const { user, system } = caller.speaksAs;
  const speaksAs = { user: weakestOrigin(user, "agent"), system: weakestOrigin(system, "agent") };
  return { ...caller, speaksAs };
}

/** Whether a customer may read what the caller is told: an end user, or whoever is in a service's conversation. */
export const servesCustomer = ({ onBehalfOf, kind, conversation }: Caller) =>
  onBehalfOf !== undefined || (kind === "service" && conversation !== undefined);

/** Whether the caller is a person, with no model between them and Keelson. */
export const isPersonSpeaking = ({ kind, speaksAs }: Caller) =>
  kind === "person" && speaksAs.user === "user";
