import { existsSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { createSurroundings } from "@keelson/checkpoint";
import {
  type Clock,
  coreFault,
  DEFAULT_PROJECT,
  deriveId,
  Fault,
  type Workplace,
} from "@keelson/core-contracts";
import type { Database, Reader } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";
import type { FolderProjects } from "@keelson/memory";
import type { KeelsonConfig } from "../config/config.js";
import { findRepository } from "../workplace/find-repository.js";
import { isWithin, readLines, resolveLinks } from "../workplace/folders.js";
import { traceFiles } from "../workplace/removed-files.js";
import {
  isInUse,
  isSameRepository,
  type LeftProject,
  readEarlier,
  toFolderName,
} from "./choose-project.js";
import { identifyCheckout } from "./identify-checkout.js";
import { type Location, locate, readCheckout } from "./locate-checkout.js";
import { formatNotice } from "./notice.js";
import {
  CHECKOUTS,
  type CheckoutStore,
  loadKnownProjects,
  recordSighting,
  settleCheckout,
} from "./settle-checkout.js";
import { type CheckoutRow, changeCheckouts, draftCheckouts, listCheckouts } from "./tables.js";
import { listUsedProjects } from "./used-projects.js";

/** Knows which project the work in each folder belongs to. */
export interface Projects extends FolderProjects {
  /** With `isReading`, a checkout whose project holds nothing is not recorded. */
  findWorkplace(folder: string, options?: { isReading?: boolean }): Promise<Workplace>;
  isExcluded(folder: string): boolean;
  listCheckouts(): Promise<CheckoutRow[]>;
  /** The projects that a folder has, or has had. */
  listUsedProjects(folder: string): Promise<string[]>;
  /** Gives a folder's checkout a project, on a person's word. */
  link(folder: string, project: string): Promise<void>;
}

interface ProjectsDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly spool: Spool;
  readonly now: Clock;
  readonly config: Pick<KeelsonConfig, "database" | "workplaceOf" | "gitEnv">;
}

export function createProjects({ database, journal, spool, now, config }: ProjectsDeps): Projects {
  const { workplaceOf = (): Workplace => ({ excluded: false }) } = config;
  const isExcluded = (folder: string) => workplaceOf(folder).excluded;
  const openStore = (reader: Reader, write?: CheckoutStore["write"]): CheckoutStore => ({
    reader,
    write,
    journal,
    spool,
    now,
    arrivedAt: readArrival(config.database),
    isExcluded,
    gitEnv: config.gitEnv ?? process.env,
  });
  const transact: CheckoutStore["write"] = (work, otherwise) =>
    spool.attempt(CHECKOUTS, work, otherwise);

  return {
    isExcluded,
    listCheckouts: async () => (await listCheckouts(database, spool)).filter(isInUse),
    listUsedProjects: async (folder) =>
      listUsedProjects(folder, await listCheckouts(database, spool)),

    async findWorkplace(folder, { isReading } = {}) {
      const given = { ...workplaceOf(folder), workingFolder: folder };
      if (given.project !== undefined) return given;
      const location = locate(folder);
      const store = { ...openStore(database, given.excluded ? undefined : transact), isReading };
      const { used, waiting } = await settleLocation(store, location).catch((error) =>
        // A full disk does not stop a read.
        isReading && error instanceof Fault
          ? settleLocation(openStore(database), location)
          : Promise.reject(error),
      );
      const notice = formatNotice(used, waiting && location.named?.file);
      return { ...given, folder, project: used?.project, notice };
    },

    async findForImport(folder, { start, otherwise, isTrial }) {
      const store = openStore(database, isTrial ? undefined : transact);
      const project =
        (await findPastProject(store, folder)) ??
        (await findPastProject(store, start)) ??
        otherwise;
      if (project || (isAbsolute(start) && existsSync(start))) return project ?? DEFAULT_PROJECT;
      // Its repository is gone, or on another machine. That does not make it part of any other.
      const gone = { id: deriveId("chk", start), folder: start, stamp: null };
      const identity = { remote: null, firstCommit: null, isUnpacked: false };
      const undated = { ...store, arrivedAt: 0 };
      return (await recordSighting(undated, { ...gone, ...identity, createdAt: Infinity })).project;
    },

    async listEarlier(reader, folder) {
      const store = openStore(reader);
      const location = locate(folder);
      if (!location.named && !location.plain) return [];
      const { used, waiting } = await settleLocation(store, location);
      const found = await listRelatedProjects(store, location, used);
      const earlier = [...found, ...[used ?? [], waiting ?? []].flat().flatMap(readEarlier)];
      return mergeEarlier(earlier).filter(({ project }) => project !== used?.project);
    },

    findCheckout(folder) {
      const { top, main, git } = findRepository(folder) ?? {};
      const [head = ""] = git ? readLines(join(git.own, "HEAD")) : [];
      // A repository that keeps its refs in a table has the placeholder `.invalid` here.
      return top
        ? { top, main, branch: /^ref: refs\/heads\/([^.].{0,200})$/.exec(head)?.[1] }
        : undefined;
    },

    describeFolder: (folder) => createSurroundings(folder),

    traceFiles: (top, wanted) =>
      traceFiles(findRepository(top) ?? { top, main: top }, wanted, config.gitEnv ?? process.env),

    async link(folder, project) {
      const { named, plain } = locate(folder);
      const checkout = named ?? plain;
      if (!checkout) {
        const advice = "Write the project's name in a .keelson-project file there.";
        throw coreFault("invalid_input", `${folder} is in no git repository. ${advice}`);
      }
      if (workplaceOf(folder).project !== undefined)
        throw coreFault("invalid_input", "KEELSON_PROJECT decides the project. Unset it first.");
      const row = await settleCheckout(openStore(database, transact), checkout);
      await spool.transact(CHECKOUTS, async (tx) => {
        await tx.lock(CHECKOUTS);
        const rows = await listCheckouts(tx);
        // Its clones that wait are looked at again, and take this answer.
        const waiting = rows.filter((one) => one.state === "waiting" && one.named === row.named);
        await changeCheckouts(tx, draftCheckouts(waiting, [relink(row, project, rows, now())]));
      });
    },
  };
}

/** A Postgres store has no file here, and its checkouts may be on any machine. */
function readArrival(database: KeelsonConfig["database"]): number {
  const isFile = typeof database === "string" && existsSync(database);
  return isFile ? statSync(database).birthtimeMs : Number.POSITIVE_INFINITY;
}

/** Finds the row that gives a folder its project, and that of a `.keelson-project` which has to wait. */
async function settleLocation(store: CheckoutStore, { named, plain }: Location) {
  const row = named && (await settleCheckout(store, named));
  if (row && isInUse(row)) return { used: row };
  return { used: plain && (await settleCheckout(store, plain)), waiting: row };
}

async function findPastProject(store: CheckoutStore, folder: string) {
  if (!isAbsolute(folder)) return undefined;
  if (!existsSync(folder)) {
    const { rows } = await loadKnownProjects(store, store.reader);
    const path = resolveLinks(folder);
    const around = rows.filter(
      (row) =>
        row.state !== "waiting" &&
        // A folder that only a transcript has named may have held many repositories.
        (row.stamp ? isWithin(path, row.folder) : path === row.folder) &&
        !existsSync(row.folder),
    );
    const nearest = around.sort((a, b) => a.folder.length - b.folder.length).at(-1);
    if (nearest) return nearest.project;
  }
  return (await settleLocation(store, locate(folder))).used?.project;
}

/** Lists the projects of a repository's other clones and, inside a submodule, those of the submodule itself. */
async function listRelatedProjects(
  store: CheckoutStore,
  { submodules }: Location,
  used: CheckoutRow | undefined,
) {
  const { rows, readHistory } = await loadKnownProjects(store, store.reader);
  const plain = rows.filter((row) => row.state === "found" && !row.named);
  const found: { project: string; until?: number }[] = [];
  if (used?.state === "found" && !used.named) {
    const { stamp, remote, first_commit: firstCommit } = used;
    const seen = { stamp, remote, firstCommit, isUnpacked: used.is_unpacked === 1 };
    found.push(...plain.filter((row) => isSameRepository(seen, row)));
  }
  for (const checkout of submodules.map(readCheckout)) {
    const seen = { ...checkout, ...(await identifyCheckout(checkout, store.gitEnv)) };
    found.push(...plain.filter((row) => isSameRepository(seen, row)));
    const project = toFolderName(checkout.folder);
    const { sharedUntil: until = -1 } = await readHistory(project);
    // As with any checkout, an old project that no other has taken is all its own.
    const isTaken = project === DEFAULT_PROJECT || rows.some((row) => row.project === project);
    if (checkout.createdAt <= until) found.push(isTaken ? { project, until } : { project });
  }
  return found;
}

/** Keeps each project once, with its latest time. */
function mergeEarlier(all: readonly { project: string; until?: number }[]) {
  const byTime = all.toSorted((a, b) => (a.until ?? Infinity) - (b.until ?? Infinity));
  return [...new Map(byTime.map(({ project, until }) => [project, { project, until }])).values()];
}

/** What a checkout stored in a project that was its alone stays within its reach. */
function relink(row: CheckoutRow, project: string, rows: readonly CheckoutRow[], now: number) {
  const isShared = rows.some(
    (one) => one.id !== row.id && isInUse(one) && one.project === row.project,
  );
  const left: LeftProject[] =
    isInUse(row) && !isShared ? [{ project: row.project, until: now }] : [];
  const earlier = [...readEarlier(row), ...left].filter((one) => one.project !== project);
  return {
    ...row,
    project,
    state: "linked" as const,
    offer: null,
    earlier: JSON.stringify(earlier),
  };
}
