import type { Caller, Workplace } from "@keelson/core-contracts";
import type { Credential } from "@keelson/entity-graph";

/** A client's hook reports what its user typed, with no model in between. */
const REPORTED_BY_CLIENT: Caller["speaksAs"] = { user: "user", system: "agent" };

/** What identifying a caller needs: the entity graph, and this machine's repositories. */
export interface CallerSources {
  authenticate(credential: Credential): Promise<Caller>;
  findWorkplace(folder: string, options?: { isReading?: boolean }): Promise<Workplace>;
  isExcluded(folder: string): boolean;
}

/** Where a coding client is at work, and with which key. */
export interface ClientPlace {
  readonly key?: string;
  /** The folder in which the client was started, which decides the project. */
  readonly root: string;
  /** The folder that the client has since moved to. */
  readonly folder: string;
}

/** Returns the caller for a hook. With no key that is the local agent, which may speak for its user. */
export async function identifyClient(
  host: CallerSources,
  { key, root, folder }: ClientPlace,
): Promise<Caller> {
  const workplace = await host.findWorkplace(root);
  const excluded = workplace.excluded || (root !== folder && host.isExcluded(folder));
  return {
    ...(await host.authenticate({ channel: "cli", key })),
    ...(!key && { speaksAs: REPORTED_BY_CLIENT }),
    workplace: { ...workplace, excluded },
  };
}
