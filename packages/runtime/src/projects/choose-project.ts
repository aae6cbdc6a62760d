import { DEFAULT_PROJECT, ProjectName } from "@keelson/core-contracts";
import type { Identity } from "./identify-checkout.js";
import type { Checkout } from "./locate-checkout.js";
import type { CheckoutRow } from "./tables.js";

/* Decides the project of a checkout that is new, or has changed. When in doubt it keeps two apart, and offers the other. */

/** A checkout as it is now. */
export type Sighting = Omit<Checkout, "git"> & Identity;

export interface ProjectHistory {
  /** When it was first written to, if it has been. */
  readonly createdAt?: number;
  /** Its last write from before checkouts were recorded, when any folder of its name could make one. */
  readonly sharedUntil?: number;
}

export interface KnownProjects {
  /** Oldest first. */
  readonly rows: readonly CheckoutRow[];
  readonly now: number;
  /** When the store came to this machine. What it held by then, no checkout here can be dated against. */
  readonly arrivedAt: number;
  readHistory(project: string): Promise<ProjectHistory>;
  /** Whether a row's folder is on the same disk as this process's. */
  isLocal(row: CheckoutRow): boolean;
  isGone(row: CheckoutRow): boolean;
}

export interface LeftProject {
  readonly project: string;
  readonly until: number;
}

interface Choice {
  readonly project: string;
  readonly state?: CheckoutRow["state"];
  readonly earlier?: readonly LeftProject[];
  readonly offer?: string | null;
}

export const readEarlier = (row: CheckoutRow): LeftProject[] => JSON.parse(row.earlier);
export const isInUse = ({ state }: CheckoutRow) => state === "found" || state === "linked";

/** The name that a folder gives a project. The path may be from another system. */
export const toFolderName = (path: string, parts = 1) =>
  path
    .replace(/\.git$/, "")
    .split(/[/\\]/)
    .filter(Boolean)
    .slice(-parts)
    .join("-")
    .replace(/[\p{Cc}\p{Cs}]/gu, "")
    .trim()
    .normalize();

/** Finds the row that a checkout had before it changed. */
export function findPrevious(seen: Sighting, { rows, isLocal }: KnownProjects) {
  const named = seen.file?.project ?? null;
  const own = rows.filter((row) => row.named === named && isInUse(row));
  const isReplacedInPlace = (row: CheckoutRow) => {
    const hasSameHistory = row.first_commit === seen.firstCommit;
    if (row.stamp === null) return hasSameHistory || (!row.first_commit && !row.remote);
    return hasSameHistory && (row.remote === seen.remote || (!row.remote && !!row.first_commit));
  };
  const hasSameStamp = (row: CheckoutRow) => row.stamp !== null && row.stamp === seen.stamp;
  return (
    own.find(hasSameStamp) ??
    // It may have been taken for deleted.
    rows.findLast((row) => row.state === "moved" && row.named === named && hasSameStamp(row)) ??
    own.findLast((row) => row.folder === seen.folder && isLocal(row) && isReplacedInPlace(row))
  );
}

/** Forks and templates share a first commit, so that counts only where there is no remote. */
export function isSameRepository(
  seen: Identity & Pick<Checkout, "stamp">,
  row: CheckoutRow,
): boolean {
  if (row.stamp !== null && [seen.stamp, seen.source?.stamp].includes(row.stamp)) return true;
  const hasSameHistory = seen.firstCommit !== null && seen.firstCommit === row.first_commit;
  if (seen.remote !== row.remote) return false;
  return seen.remote === null || seen.isUnpacked || row.is_unpacked ? hasSameHistory : true;
}

export async function chooseProject(seen: Sighting, known: KnownProjects): Promise<Choice> {
  const previous = findPrevious(seen, known);
  if (seen.file) return previous ? keep(previous) : chooseNamed(seen, seen.file, known);
  const others = known.rows.filter((row) => row !== previous && isInUse(row) && !row.named);
  const clones = others.filter((row) => isSameRepository(seen, row));
  return previous
    ? chooseAfterChange(seen, previous, { others, clones }, known)
    : chooseFirst(seen, clones[0], known);
}

const keep = (row: CheckoutRow): Choice => ({
  ...row,
  state: isInUse(row) ? row.state : "found",
  earlier: readEarlier(row),
});
const join = (row: CheckoutRow, more: readonly LeftProject[] = []): Choice => ({
  project: row.project,
  earlier: [...readEarlier(row), ...more],
});

const listHolders = ({ rows }: KnownProjects, project: string) =>
  rows.filter((row) => row.project === project && isInUse(row));

/** A `.keelson-project` gets a project that is new, or its repository's already. For any other it waits. */
async function chooseNamed(
  seen: Sighting,
  { project, changedAt }: NonNullable<Checkout["file"]>,
  known: KnownProjects,
): Promise<Choice> {
  const clone = known.rows.find(
    (row) =>
      isInUse(row) &&
      (row.named === project || row.project === project) &&
      isSameRepository(seen, row),
  );
  if (clone) return join(clone);
  const { createdAt, sharedUntil = -1 } = await known.readHistory(project);
  const mayHaveWritten = changedAt <= sharedUntil;
  const isHeld = project === DEFAULT_PROJECT || listHolders(known, project).length > 0;
  if (!isHeld && (createdAt === undefined || mayHaveWritten)) return { project };
  const earlier = mayHaveWritten ? [{ project, until: sharedUntil }] : [];
  return { project, state: "waiting", earlier };
}

/** A checkout that is seen for the first time gets the project of its name, of a clone, or a new one. */
async function chooseFirst(
  seen: Sighting,
  clone: CheckoutRow | undefined,
  known: KnownProjects,
): Promise<Choice> {
  const name = toFolderName(seen.folder);
  const { createdAt, sharedUntil } = await known.readHistory(name);
  const isHeld =
    name === DEFAULT_PROJECT ||
    listHolders(known, name).some((row) => !row.named || !isSameRepository(seen, row));
  const shared = sharedUntil === undefined ? [] : [{ project: name, until: sharedUntil }];
  const mayHaveWritten = seen.createdAt <= (sharedUntil ?? -1);
  const isUndated = !isHeld && known.arrivedAt > (sharedUntil ?? Number.POSITIVE_INFINITY);

  if (!isHeld && (mayHaveWritten || (isUndated && !clone))) return { project: name };
  const earlier = mayHaveWritten || isUndated ? shared : [];
  if (clone) return join(clone, earlier);
  // A project that was made by name is meant for a repository that was there by then, if for any.
  if (!isHeld && sharedUntil === undefined && seen.createdAt <= (createdAt ?? -1))
    return { project: name };

  const relative = known.rows.find(
    (row) =>
      isInUse(row) &&
      (seen.remote === row.remote
        ? seen.remote !== null
        : seen.firstCommit !== null && seen.firstCommit === row.first_commit && !row.remote),
  );
  const mayOwnName = createdAt !== undefined && (!isHeld || sharedUntil !== undefined);
  const offer = mayOwnName && name !== DEFAULT_PROJECT ? name : relative?.project;
  return { project: await findFreeName(seen, known), earlier, offer };
}

/**
 * A checkout keeps its project when it moves, or gains a commit. With a new remote the project's first
 * checkout keeps it too. A later one leaves the clones that stay behind, since it may have become a fork.
 */
async function chooseAfterChange(
  seen: Sighting,
  previous: CheckoutRow,
  { others, clones }: Record<"others" | "clones", readonly CheckoutRow[]>,
  known: KnownProjects,
): Promise<Choice> {
  const { project, remote, since } = previous;
  const isSettled = previous.state === "linked" || clones.some((row) => row.project === project);
  const hasNewHistory = !remote && !previous.first_commit && seen.firstCommit !== null;
  if (isSettled || (remote === seen.remote && !hasNewHistory)) return keep(previous);

  const isFirst = !others.some(
    (row) =>
      row.project === project && row.remote === remote && row.since < since && !known.isGone(row),
  );
  const left = [...readEarlier(previous), { project, until: known.now }];
  const [clone] = clones;
  if (clone && !(isFirst && since < clone.since)) return join(clone, left);
  if (isFirst || remote === seen.remote)
    return { ...keep(previous), offer: clone?.project ?? previous.offer };
  return { project: await findFreeName(seen, known), earlier: left, offer: project };
}

/** Tries `api`, then `globex-api` by the remote's owner or the folder above, then `globex-api-2`. */
async function findFreeName({ folder, remote }: Sighting, known: KnownProjects): Promise<string> {
  const longer = [...toFolderName(remote ?? folder, 2)].slice(-60).join("").trim() || "project";
  for (let turn = 0; ; turn += 1) {
    const name = [toFolderName(folder), longer][turn] ?? `${longer}-${turn}`;
    const isFree =
      ProjectName.safeParse(name).success &&
      name !== DEFAULT_PROJECT &&
      !known.rows.some((row) => row.project === name) &&
      (await known.readHistory(name)).createdAt === undefined;
    if (isFree) return name;
  }
}
