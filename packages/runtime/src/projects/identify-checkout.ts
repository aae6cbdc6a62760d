import { existsSync, lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { findRepository } from "../workplace/find-repository.js";
import { resolveLinks } from "../workplace/folders.js";
import { runGit, runProgram } from "../workplace/run-git.js";
import { type Checkout, describeHistory, readCheckout } from "./locate-checkout.js";
import { formatRemote, type NetworkRemote, parseRemote } from "./remotes.js";

/* Which repository a checkout is of. This runs git, and so is done only for one that is new or has changed. */

export interface Identity {
  readonly remote: string | null;
  readonly firstCommit: string | null;
  /** Git did not write its config here. It was unpacked or copied, so anyone may have chosen its remote. */
  readonly isUnpacked: boolean;
  /** The checkout on this machine that it was cloned from. */
  readonly source?: Checkout;
}

const MAX_CLONES_FOLLOWED = 5;
/** Git writes a file and renames it at once. An archive gives it the time that it had elsewhere. */
const MAX_RENAME_MS = 5000;

/** Tells what the config alone does, without running git. */
export function identifyByConfig({ git, remoteUrl }: Checkout): Identity {
  const config = git && lstatSync(join(git.common, "config"), { throwIfNoEntry: false });
  const remote = remoteUrl && parseRemote(remoteUrl);
  return {
    remote: remote ? formatRemote(remote) : null,
    firstCommit: null,
    isUnpacked: !!config && Math.abs(config.ctimeMs - config.mtimeMs) > MAX_RENAME_MS,
  };
}

export async function identifyCheckout(
  checkout: Checkout,
  env: NodeJS.ProcessEnv,
  depth = 0,
): Promise<Identity> {
  const { git, folder, remoteUrl } = checkout;
  if (!git) return identifyByConfig(checkout);
  const { isUnpacked } = identifyByConfig(checkout);
  const firstCommit =
    isUnpacked && borrowsHistory(git.common) ? null : await readFirstCommit(git, env);
  if (!remoteUrl) {
    // Whoever clones a repository and removes its remote is using it as a template.
    const isDetached = await wasClonedOverNetwork(git.common, env);
    return { remote: null, firstCommit: isDetached ? null : firstCommit, isUnpacked };
  }

  // This applies `insteadOf`, and contacts nobody.
  const url = (await runGit(env, git.own, "ls-remote", "--get-url", "--", remoteUrl)) || remoteUrl;
  const remote = parseRemote(url);
  if (remote)
    return { remote: formatRemote(await resolveHost(remote, env)), firstCommit, isUnpacked };

  const path = resolveLinks(resolve(folder, toPath(url))).replace(/[/\\]?\.git$/, "");
  const cloned = findRepository(path);
  if (cloned?.top !== path || existsSync(`${path}.git`) || depth === MAX_CLONES_FOLLOWED)
    return { remote: path, firstCommit, isUnpacked };
  const source = readCheckout(cloned);
  const original = await identifyCheckout(source, env, depth + 1);
  return isUnpacked
    ? { remote: original.remote, firstCommit, isUnpacked }
    : { ...original, firstCommit: firstCommit ?? original.firstCommit, source };
}

function toPath(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}

const borrowsHistory = (git: string) =>
  existsSync(join(git, "objects", "info", "alternates")) ||
  resolveLinks(join(git, "objects", "pack")) !== join(git, "objects", "pack");

async function readFirstCommit(
  { own, common }: NonNullable<Checkout["git"]>,
  env: NodeJS.ProcessEnv,
) {
  // A shallow clone's oldest commit only looks like a first one.
  if (describeHistory(common) !== "whole") return null;
  const found = await runGit(
    env,
    own,
    "rev-list",
    "--first-parent",
    "--max-parents=0",
    "HEAD",
    "--",
  );
  return /^[\da-f]{40,64}$/.test(found) ? found : null;
}

async function wasClonedOverNetwork(git: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (!existsSync(join(git, "logs", "HEAD"))) return false;
  const cloning = ["--walk-reflogs", "--grep-reflog=^clone: from ", "--format=%gs", "HEAD", "--"];
  const entry = await runGit(env, git, "log", "--no-show-signature", ...cloning);
  return entry !== "" && parseRemote(entry.replace("clone: from ", "")) !== undefined;
}

/** Looks up an alias such as `github-work` or `github.com-work` in the user's SSH config. */
async function resolveHost(remote: NetworkRemote, env: NodeJS.ProcessEnv): Promise<NetworkRemote> {
  const config = join(homedir(), ".ssh", "config");
  const mayBeAlias = /^\w[\w.-]*$/.test(remote.host) && !/\.([a-z]+|\d+)$/i.test(remote.host);
  if (!remote.isSsh || !mayBeAlias || !existsSync(config)) return remote;
  const settings = await runProgram("ssh", ["-G", "-F", config, remote.host], env);
  const read = (name: string) => new RegExp(`^${name} (.+)$`, "m").exec(settings)?.[1];
  return { ...remote, host: read("hostname") ?? remote.host, port: remote.port ?? read("port") };
}
