import { type Caller, coreFault, OWNER } from "@keelson/core-contracts";
import type { Credential } from "@keelson/entity-graph";
import { type Catalogue, catalogue } from "../operations/catalogue.js";
import { type CallerSources, type ClientPlace, identifyClient } from "./identify-client.js";

/** What a command knows about whoever started it. */
export interface ShellFacts {
  /** The key in `KEELSON_KEY`. */
  readonly key?: string;
  readonly hasTerminal?: boolean;
}

/** Decides who a host's caller is. A host passes in facts, and builds no caller by itself. */
export interface Identification {
  /** The holder of a credential, at work in a folder of this machine or in a server's default project. */
  identify(
    credential: Credential,
    place: { folder: string } | { project: string | undefined },
  ): Promise<Caller>;
  /** The caller for a coding client's hook. */
  identifyClient(place: ClientPlace): Promise<Caller>;
  /**
   * The person who started a command: the owner at a terminal, or else the holder of the key.
   * Throws if there is neither, as in an agent's shell.
   */
  identifyPerson(shell: ShellFacts, channel: string): Promise<Caller>;
  /**
   * The caller for a command that runs in a folder. That is the owner, except that `whoami` goes
   * by the key if there is one, and a method that answers a hold needs a person. With no terminal,
   * one that accepts a memory or gives access also goes by the key, if there is one.
   */
  identifyOperator(
    shell: ShellFacts & { folder: string },
    method?: keyof Catalogue,
  ): Promise<Caller>;
}

const NEEDS_PERSON: readonly (keyof Catalogue)[] = [
  "approve",
  "settle",
  "allow",
  "promotionApprove",
  "projectLink",
  "trust",
];

const HEEDS_KEY: readonly (keyof Catalogue)[] = [
  "review",
  "keyCreate",
  "keyRotate",
  "entityCreate",
  "entityElevate",
  "entityGrant",
  "entityBind",
  "channelApprove",
  "sync",
];

export function createIdentification(sources: CallerSources): Identification {
  const { authenticate, findWorkplace } = sources;

  async function identifyPerson({ key, hasTerminal }: ShellFacts, channel: string) {
    if (hasTerminal) return OWNER;
    if (key) return authenticate({ channel, key });
    throw coreFault(
      "permission_denied",
      "This needs a person. Run it in a terminal, or with a reviewer's or an owner's key in KEELSON_KEY.",
    );
  }

  function authenticateOperator(shell: ShellFacts, method?: keyof Catalogue) {
    if (method && NEEDS_PERSON.includes(method)) return identifyPerson(shell, "cli");
    const { key, hasTerminal } = shell;
    const heedsKey = method === "whoami" || (!hasTerminal && method && HEEDS_KEY.includes(method));
    return heedsKey && key ? authenticate({ channel: "cli", key }) : OWNER;
  }

  return {
    identifyPerson,
    identifyClient: (place) => identifyClient(sources, place),
    identify: async (credential, place) => ({
      ...(await authenticate(credential)),
      workplace:
        "folder" in place
          ? await findWorkplace(place.folder)
          : { project: place.project, excluded: false },
    }),
    identifyOperator: async (shell, method) => ({
      ...(await authenticateOperator(shell, method)),
      workplace: await findWorkplace(shell.folder, {
        isReading: !method || catalogue[method].effect === "read",
      }),
    }),
  };
}
