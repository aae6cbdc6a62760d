import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { type Clock, FULL_GRANT, ProjectName } from "@keelson/core-contracts";
import type { Reader, RowChange, Transaction } from "@keelson/database";
import type { Journal, Spool } from "@keelson/event-store";
import { findRepository } from "../workplace/find-repository.js";
import {
  chooseProject,
  findPrevious,
  isInUse,
  type KnownProjects,
  type Sighting,
} from "./choose-project.js";
import { identifyByConfig, identifyCheckout } from "./identify-checkout.js";
import { type Checkout, readCheckout } from "./locate-checkout.js";
import {
  type CheckoutRow,
  changeCheckouts,
  draftCheckouts,
  findCheckout,
  findLastFolderNamedWrite,
  listCheckouts,
} from "./tables.js";

/** The name of the lock on the checkouts, and their subject in the spool. */
export const CHECKOUTS = "checkouts";

/** The store, as one look-up may use it. */
export interface CheckoutStore {
  readonly reader: Reader;
  readonly journal: Journal;
  readonly spool?: Spool;
  readonly now: Clock;
  readonly arrivedAt: number;
  readonly gitEnv: NodeJS.ProcessEnv;
  /** Left out where nothing may be written. It may call `otherwise` in place of waiting for another writer. */
  readonly write?: <Result>(
    work: (tx: Transaction) => Promise<Result>,
    otherwise: () => Promise<Result>,
  ) => Promise<Result>;
  /** The caller only reads, so it does not take the name of a project that holds nothing. */
  readonly isReading?: boolean;
  isExcluded(folder: string): boolean;
}

/** Finds a checkout's row, and makes one if the checkout is new or has changed. */
export async function settleCheckout(store: CheckoutStore, checkout: Checkout) {
  const row = await findCheckout(store.reader, checkout.id, store.spool);
  if (row) return row;
  // An excluded checkout is never recorded, so git would run for it at every hook.
  const isQuick = !store.write && store.isExcluded(checkout.folder);
  const identity = isQuick
    ? identifyByConfig(checkout)
    : await identifyCheckout(checkout, store.gitEnv);
  const seen = { ...checkout, ...identity };
  if (store.write) {
    await refreshOthers(store, seen);
    if (seen.source) await refreshCheckout(store, seen.source);
  }
  return recordSighting(store, seen);
}

/** Another checkout may have gained the remote or the commit that this one is known by. */
async function refreshOthers(store: CheckoutStore, seen: Sighting): Promise<void> {
  const known = await loadKnownProjects(store, store.reader);
  const previous = findPrevious(seen, known);
  for (const row of known.rows) {
    if (row === previous) return;
    if (!isInUse(row) || row.named || !known.isLocal(row) || row.folder === seen.folder) continue;
    const checkout = rereadCheckout(row);
    if (checkout?.stamp === row.stamp && checkout.id !== row.id)
      await refreshCheckout(store, checkout);
  }
}

async function refreshCheckout(store: CheckoutStore, checkout: Checkout): Promise<void> {
  if (
    store.isExcluded(checkout.folder) ||
    (await findCheckout(store.reader, checkout.id, store.spool))
  )
    return;
  await recordSighting(store, { ...checkout, ...(await identifyCheckout(checkout, store.gitEnv)) });
}

/** A mistake in one repository must not stop work in another. */
function rereadCheckout({ folder }: CheckoutRow): Checkout | undefined {
  try {
    const repository = findRepository(folder);
    return repository?.main === folder ? readCheckout(repository) : undefined;
  } catch {
    return undefined;
  }
}

export async function recordSighting(store: CheckoutStore, seen: Sighting): Promise<CheckoutRow> {
  const { reader, write, isReading } = store;
  if (!write || isReading) {
    const known = await loadKnownProjects(store, reader);
    const row = await buildRow(seen, known);
    const isEmpty = (await known.readHistory(row.project)).createdAt === undefined;
    if (!write || isEmpty) return row;
  }

  async function settle(
    from: Reader,
    save: (changes: RowChange[]) => Promise<unknown> | undefined,
  ) {
    const known = await loadKnownProjects(store, from);
    const settled = known.rows.find(({ id }) => id === seen.id);
    if (settled) return settled;
    const row = await buildRow(seen, known);
    const previous = findPrevious(seen, known);
    await save([
      ...(previous ? draftRetirement(previous, row, known) : []),
      ...draftCheckouts([], [row]),
    ]);
    return row;
  }
  // The choice is kept even then, since a conversation's run and its evidence go by the project.
  return write(
    (tx) => tx.lock(CHECKOUTS).then(() => settle(tx, (changes) => changeCheckouts(tx, changes))),
    () => settle(reader, (changes) => store.spool?.write({ subject: CHECKOUTS, changes })),
  );
}

async function buildRow(given: Sighting, known: KnownProjects): Promise<CheckoutRow> {
  const previous = findPrevious(given, known);
  // Git's next change to an unpacked config does not vouch for it, nor does `chown` cast doubt on one.
  const isSameFolder = previous?.stamp && previous.stamp === given.stamp;
  const seen = isSameFolder ? { ...given, isUnpacked: previous.is_unpacked === 1 } : given;
  const { project, state = "found", earlier = [], offer } = await chooseProject(seen, known);
  return {
    id: seen.id,
    project,
    state,
    host: hostname(),
    folder: seen.folder,
    stamp: seen.stamp,
    remote: seen.remote,
    first_commit: seen.firstCommit,
    is_unpacked: Number(seen.isUnpacked),
    named: seen.file?.project ?? null,
    earlier: JSON.stringify(
      earlier.filter((one) => state === "waiting" || one.project !== project),
    ),
    offer: (offer !== project && offer) || null,
    since:
      previous?.project === project
        ? previous.since
        : Math.max(known.now, (known.rows.at(-1)?.since ?? 0) + 1),
  };
}

/** An old folder is kept for the transcripts that name it. An old remote is not: it may be a template's. */
function draftRetirement(previous: CheckoutRow, row: CheckoutRow, { rows, isGone }: KnownProjects) {
  const hasTakenProject = row.remote !== previous.remote && row.project === previous.project;
  const moved = rows.filter((one) =>
    one === previous
      ? one.folder !== row.folder
      : hasTakenProject &&
        one.project === row.project &&
        one.remote === previous.remote &&
        isInUse(one) &&
        isGone(one),
  );
  const renamed = moved.map((one) => ({ ...one, id: `${one.id}_moved`, state: "moved" as const }));
  return draftCheckouts([previous, ...moved], renamed);
}

export async function loadKnownProjects(
  { journal, spool, now, arrivedAt }: CheckoutStore,
  reader: Reader,
): Promise<KnownProjects> {
  // A SQLite file is one user's, whatever their machine is called today.
  const isLocal = ({ host }: CheckoutRow) =>
    reader.dialect.name === "sqlite" || host === hostname();
  return {
    rows: await listCheckouts(reader, spool),
    now: now(),
    arrivedAt,
    isLocal,
    isGone: (row) =>
      isLocal(row) && (!existsSync(row.folder) || (rereadCheckout(row) ?? row).stamp !== row.stamp),
    async readHistory(project) {
      if (!ProjectName.safeParse(project).success) return {};
      const { items } = await journal.query(reader, FULL_GRANT, {
        project,
        order: "oldest",
        limit: 1,
      });
      const sharedUntil = await findLastFolderNamedWrite(reader, project);
      return { createdAt: items[0]?.recordedAt, sharedUntil };
    },
  };
}
