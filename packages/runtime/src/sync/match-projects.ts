import {
  DEFAULT_PROJECT,
  deriveId,
  OWNER,
  ProjectName,
  toPersonalProject,
} from "@keelson/core-contracts";
import { isInUse, toFolderName } from "../projects/choose-project.js";
import type { CheckoutRow } from "../projects/tables.js";
import type { Repository, SharedProject } from "./sync-file.js";

/* Two laptops may have different names for one repository's project, and one name for two repositories'. */

const isReserved = (name: string) =>
  name === DEFAULT_PROJECT || name === toPersonalProject(OWNER.entityId);

const toRepository = ({ remote, first_commit: firstCommit, named }: CheckoutRow): Repository => ({
  remote,
  firstCommit,
  named,
});

const listIdentified = (rows: readonly CheckoutRow[]) =>
  rows.filter((row) => isInUse(row) && (row.remote ?? row.first_commit) !== null);

/** Describes a project to other laptops. Its folders are not their business. */
export function describeProject(name: string, rows: readonly CheckoutRow[]): SharedProject {
  const own = listIdentified(rows).filter(({ project }) => project === name);
  const distinct = new Map(own.map(toRepository).map((one) => [JSON.stringify(one), one]));
  return { name, repositories: [...distinct.values()] };
}

/** Forks and templates share a first commit, so remotes decide where both have one. Undefined if nothing does. */
function compareRepositories(a: Repository, b: Repository): boolean | undefined {
  if (a.remote !== null && b.remote !== null) return a.remote === b.remote;
  return a.firstCommit !== null && b.firstCommit !== null
    ? a.firstCommit === b.firstCommit
    : undefined;
}

export interface ProjectMatch {
  /** The project here. */
  readonly project: string;
  /** Rows that give the project to a clone that is made here later. */
  readonly checkouts: readonly CheckoutRow[];
}

export interface LocalProjects {
  readonly rows: readonly CheckoutRow[];
  /** Every project that holds anything. */
  readonly names: ReadonlySet<string>;
  readonly now: number;
}

/** Finds another laptop's project here: by its repository, else by its name, unless that is another repository's. */
export function matchProject(
  { name, repositories }: SharedProject,
  laptop: string,
  { rows, names, now }: LocalProjects,
): ProjectMatch | undefined {
  if (isReserved(name)) return { project: name, checkouts: [] };
  if (!ProjectName.safeParse(name).success) return undefined;
  const known = listIdentified(rows).filter(({ project }) => !isReserved(project));
  const compare = (row: CheckoutRow) =>
    repositories.map((one) => compareRepositories(one, toRepository(row)));

  const clones = known.filter((row) =>
    repositories.some(
      (one) => one.named === row.named && compareRepositories(one, toRepository(row)),
    ),
  );
  const clone = clones.find(({ project }) => project === name) ?? clones[0];
  if (clone) return { project: clone.project, checkouts: [] };

  const holders = known.filter(({ project }) => project === name);
  const verdicts = holders.flatMap(compare);
  // A `.keelson-project` is how several repositories are given one project.
  const isNamed = holders.some(({ named }) => named) && repositories.some(({ named }) => named);
  const isOthers = !isNamed && verdicts.includes(false) && !verdicts.includes(true);
  const remote = repositories.find((one) => one.remote)?.remote;
  const longer = remote ? toFolderName(remote, 2).slice(-60) : name;
  let project = name;
  for (let turn = 1; isOthers && !isFree(project); turn += 1)
    project = turn === 1 ? longer : `${longer.slice(0, 60)}-${turn}`;

  function isFree(wanted: string) {
    const isTaken = names.has(wanted) || rows.some((row) => row.project === wanted);
    return !isTaken && !isReserved(wanted) && ProjectName.safeParse(wanted).success;
  }
  const checkouts = repositories.map(
    (one): CheckoutRow => ({
      id: deriveId("chk", JSON.stringify(one), project),
      project,
      state: "found",
      host: laptop,
      folder: "(on another laptop)",
      stamp: null,
      remote: one.remote,
      first_commit: one.firstCommit,
      is_unpacked: 0,
      named: one.named,
      earlier: "[]",
      offer: null,
      since: now,
    }),
  );
  return { project, checkouts };
}
