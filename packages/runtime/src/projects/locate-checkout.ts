import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { deriveId, ProjectName, parse } from "@keelson/core-contracts";
import { findRepository, type Repository } from "../workplace/find-repository.js";
import { listAncestry, readLines } from "../workplace/folders.js";
import { findMainRemote, formatRemote, parseRemote } from "./remotes.js";

/* What a few file reads tell about a folder. Every hook does this much, so it starts no process. */

export const PROJECT_FILE = ".keelson-project";
const MAX_CONFIG_BYTES = 16 * 1024 * 1024;

/** A repository's main checkout, or a plain folder that has a `.keelson-project`. */
export interface Checkout {
  /** Changes with anything that could change the project, so a known id needs no second look. */
  readonly id: string;
  readonly folder: string;
  readonly git?: Repository["git"];
  /** The inode and birth time of its git folder, which a move keeps and no copy has. */
  readonly stamp: string | null;
  readonly createdAt: number;
  /** As it is configured, and so perhaps with credentials. */
  readonly remoteUrl?: string;
  /** The `.keelson-project` that applies. */
  readonly file?: ProjectFile;
}

interface ProjectFile {
  readonly path: string;
  readonly project: string;
  readonly changedAt: number;
}

export interface Location {
  /** The checkout with the `.keelson-project` that applies, if one does. */
  readonly named?: Checkout;
  /** The checkout as it is without any such file. For a submodule, that of its superproject. */
  readonly plain?: Checkout;
  /** The submodules that the folder is in. */
  readonly submodules: readonly Repository[];
}

export function locate(folder: string): Location {
  const submodules: Repository[] = [];
  let repository = findRepository(folder);
  for (; repository?.superproject; repository = repository.superproject)
    submodules.push(repository);

  const folders = listAncestry(folder);
  const file = findProjectFile(
    repository ? folders.slice(0, folders.indexOf(repository.top) + 1) : folders,
  );
  const plain = repository && readCheckout(repository);
  if (!file) return { plain, submodules };
  const holder = plain ?? readCheckout({ main: dirname(file.path) });
  const named = { ...holder, file, id: deriveId("chk", holder.id, file.project) };
  return { plain, named, submodules };
}

function findProjectFile(folders: readonly string[]): ProjectFile | undefined {
  for (const path of folders.map((folder) => join(folder, PROJECT_FILE))) {
    const [line] = readLines(path);
    if (line === undefined) continue;
    // An archive can set when a file was modified, and not when its inode changed.
    return { path, project: parse(ProjectName, line, path), changedAt: lstatSync(path).ctimeMs };
  }
  return undefined;
}

export function readCheckout({ main: folder, git }: Pick<Repository, "main" | "git">): Checkout {
  const {
    ino,
    birthtimeNs = 0n,
    birthtimeMs = 0n,
  } = statSync(git?.common ?? folder, { bigint: true, throwIfNoEntry: false }) ?? {};
  // An inode is reused, so it says nothing where the file system keeps no birth times.
  const stamp = birthtimeNs > 0n ? `${ino}:${birthtimeNs}` : null;
  const remoteUrl = git && findMainRemote(readConfig(git.common));
  const remote = remoteUrl && parseRemote(remoteUrl);
  const facts = [hostname(), folder, ino, stamp, remote ? formatRemote(remote) : remoteUrl];
  const id = deriveId("chk", ...[...facts, git && describeHistory(git.common)].map(String));
  return { id, folder, git, stamp, createdAt: Number(birthtimeMs), remoteUrl };
}

function readConfig(git: string): string {
  const path = join(git, "config");
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found?.isFile() && found.size < MAX_CONFIG_BYTES ? readFileSync(path, "utf8") : "";
}

/** Whether git could name a first commit. */
export function describeHistory(git: string): "none" | "shallow" | "whole" {
  if (existsSync(join(git, "shallow"))) return "shallow";
  const heads = join(git, "refs", "heads");
  const hasBranch =
    ["packed-refs", "reftable"].some((name) => existsSync(join(git, name))) ||
    (existsSync(heads) && statSync(heads).isDirectory() && readdirSync(heads).length > 0);
  return hasBranch ? "whole" : "none";
}
