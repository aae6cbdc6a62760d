import { basename } from "node:path";
import { FULL_GRANT, isTrustedOrigin, OWNER } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";
import { createLearner, type LearningDeps } from "@keelson/learning";
import {
  type Memory,
  readEventMessage,
  type SharedEntry,
  type SyncOutcome,
  type SyncRedactor,
  syncRecords,
} from "@keelson/memory";
import type { Projects } from "../projects/projects.js";
import { CHECKOUTS } from "../projects/settle-checkout.js";
import { type CheckoutRow, changeCheckouts, draftCheckouts } from "../projects/tables.js";
import { addLaptops, loadLaptops, type OwnLaptop } from "./laptops.js";
import { describeProject, matchProject, type ProjectMatch } from "./match-projects.js";
import type { SyncReport } from "./report.js";
import { buildSyncFile } from "./sync-file.js";
import {
  type FolderFile,
  getLaptopPath,
  openSyncFolder,
  readSyncFolder,
  removeFile,
  writeLaptopFile,
} from "./sync-folder.js";

export interface SyncDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly spool: Spool;
  readonly memory: Memory;
  readonly projects: Pick<Projects, "listCheckouts" | "isExcluded">;
  readonly redactor: SyncRedactor;
  readonly learning: LearningDeps;
  now(): number;
}

type WholeFile = Extract<FolderFile, { problem?: undefined }>;

/** Merges a folder's files into the store, writes this laptop's, and removes those that have erased text. */
export async function syncLaptops(deps: SyncDeps, given: string): Promise<SyncReport> {
  const { database, memory, projects, redactor } = deps;
  const folder = await openSyncFolder(given);
  const files = await readSyncFolder(folder);
  const whole = files.filter((file): file is WholeFile => file.problem === undefined);
  const { own, known } = await loadLaptops(database);
  await deps.spool.empty();
  // No other laptop learns from this one's messages.
  if (deps.learning.learns) await deps.journal.catchUp(database, createLearner(deps.learning));

  const { entries, prepareProjects, renamed } = await matchProjects(deps, whole, own);
  const excluded = (await projects.listCheckouts()).filter(
    (row) => row.stamp !== null && projects.isExcluded(row.folder),
  );
  const isExcluded = (name: string) => excluded.some(({ project }) => project === name);
  const host = { redactor, isExcluded, prepareProjects };
  const outcome = await syncRecords(memory.readAs(OWNER), host, entries);

  const ownPath = getLaptopPath(folder, own.id);
  const isWritten = await publish(deps, own, outcome, ownPath, whole);
  // Only now is all that they held in this laptop's file.
  const others = files.filter(({ path }) => path !== ownPath);
  const stale = others.filter((file) => outcome.isStale(file));
  const leftovers = others.filter(
    ({ path, isTemporary }) => isTemporary && path.startsWith(ownPath),
  );
  for (const { path } of [...stale, ...leftovers]) await removeFile(path);

  const laptops = new Map(whole.map(({ laptop }) => [laptop.id, laptop]));
  laptops.delete(own.id);
  await addLaptops(
    database,
    [...laptops.keys()].filter((id) => !known.has(id)),
  );
  const left = others.filter((file) => !file.isTemporary && !stale.includes(file));
  return {
    folder,
    laptops: [...laptops.values()].map((one) => ({ ...one, isNew: !known.has(one.id) })),
    projects: renamed,
    ...describeArrivals(outcome),
    isWritten,
    stayed: outcome.stayed,
    unread: files.flatMap(({ path, problem, isTemporary }) =>
      problem && !isTemporary ? { path, problem, isReplaced: path === ownPath } : [],
    ),
    copies: left.flatMap((file) =>
      !file.problem && basename(file.path) !== `${file.laptop.id}.jsonl` ? file.path : [],
    ),
    removed: stale.map(({ path }) => path),
  };
}

/** Gives each file's entries this laptop's names for their projects. */
async function matchProjects(
  { database, journal, spool, projects, now }: SyncDeps,
  files: readonly WholeFile[],
  own: OwnLaptop,
) {
  const rows: CheckoutRow[] = await projects.listCheckouts();
  const names = new Set(await journal.projects(database, FULL_GRANT));
  const matches: (ProjectMatch & { theirs: string })[] = [];
  const entries = files.map(({ laptop, projects: listed, entries: given }) => {
    const local = new Map<string, string>();
    for (const shared of listed) {
      const match = matchProject(shared, laptop.name, { rows, names, now: now() });
      if (!match) continue;
      local.set(shared.name, match.project);
      rows.push(...match.checkouts);
      if (laptop.id !== own.id) matches.push({ ...match, theirs: shared.name });
    }
    return given.flatMap((entry): SharedEntry | [] => {
      if (entry.kind === "erased") return entry;
      const project = local.get(entry.project);
      return project === undefined ? [] : { ...entry, project };
    });
  });

  const renamed: SyncReport["projects"] = [];
  async function prepareProjects(receiving: ReadonlySet<string>) {
    const used = matches.filter(({ project }) => receiving.has(project));
    for (const { theirs, project: here } of used)
      if (theirs !== here && !renamed.some((one) => one.theirs === theirs && one.here === here))
        renamed.push({ theirs, here });
    const added = new Map(used.flatMap(({ checkouts }) => checkouts).map((row) => [row.id, row]));
    if (added.size === 0) return;
    await spool.transact(CHECKOUTS, async (tx) => {
      await tx.lock(CHECKOUTS);
      await changeCheckouts(tx, draftCheckouts([], [...added.values()]));
    });
  }
  return { entries, prepareProjects, renamed };
}

/** Writes this laptop's file, unless it is up to date. Returns whether it did. */
async function publish(
  { projects }: SyncDeps,
  own: OwnLaptop,
  { outgoing }: SyncOutcome,
  path: string,
  files: readonly WholeFile[],
): Promise<boolean> {
  const rows = await projects.listCheckouts();
  const names = new Set(
    outgoing.flatMap((entry) => (entry.kind === "erased" ? [] : entry.project)),
  );
  const described = [...names].sort().map((name) => describeProject(name, rows));
  const { lines, signature } = buildSyncFile(own, described, outgoing);
  if (files.some((file) => file.path === path && file.signature === signature)) return false;
  await writeLaptopFile(path, lines);
  return true;
}

const MAX_SHOWN = 10;

function describeArrivals({ arrivals, events, erasedCount }: SyncOutcome) {
  const memories = arrivals.filter(({ record }) => record.kind === "memory");
  return {
    received: {
      memories: memories.length,
      notes: arrivals.length - memories.length,
      messages: events.filter((event) => readEventMessage(event)?.recallable).length,
      sessions: new Set(events.map(({ stream }) => stream).filter((id) => id.startsWith("run_")))
        .size,
      erasures: erasedCount,
    },
    trusted: memories
      .map(({ record }) => record)
      .filter(
        ({ origin, status, sensitivity }) =>
          isTrustedOrigin(origin) && status === "active" && sensitivity !== "secret",
      )
      .slice(-MAX_SHOWN)
      .map(({ id, project, body }) => ({ id, project, text: body.text })),
    forks: arrivals.flatMap(({ record, forkOf }) =>
      forkOf ? { id: record.id, from: forkOf } : [],
    ),
  };
}
