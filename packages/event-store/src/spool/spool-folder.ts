import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { mkdir, open, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { getErrorCode, sha256, toFileFault } from "@keelson/core-contracts";
import type { JournalEvent } from "../event.js";
import { journalFault } from "../faults.js";
import { type Batch, type KeptDraft, previewEvent } from "./batch.js";

/** A batch that waits to be written. */
export interface SpoolEntry {
  /** Its file's name. Names sort in the order of keeping, and start with that time in microseconds. */
  readonly name: string;
  readonly batch: Batch<KeptDraft>;
  readonly events: readonly JournalEvent[];
}

/** Batches on disk, one in each file, private to the user. Any number of processes may share them. */
export interface SpoolFolder {
  /** Oldest first. It is synchronous and costs one system call while there is no folder, since each read asks. */
  list(): readonly SpoolEntry[];
  /** Resolves once the batch would outlast a power cut. With `staysInMemory`, this process keeps what the disk refuses. */
  add(batch: Batch<KeptDraft>, staysInMemory?: boolean): Promise<void>;
  remove(entry: SpoolEntry): void;
  /** Deletes what a process left half written, before it could tell anyone that it was kept. */
  removeDrafts(olderThanMs: number): void;
  /** Why some batches are only in memory, if any are. */
  getDiskFault(): Error | undefined;
}

const ENTRY = /^\d{16}-[\w-]+\.json$/;
const DRAFT = ".draft";
/** Leaves each of a batch's events a number of its own. */
const SPACING = 1000;
/** A folder with more entries than this is listed only once between two callbacks of the event loop. */
const FEW_ENTRIES = 50;

const toNumber = (name = "0") => Number.parseInt(name, 10);

export const readKeptTime = ({ name }: Pick<SpoolEntry, "name">) =>
  Math.floor(toNumber(name) / 1000);

function toEntry(name: string, batch: Batch<KeptDraft>): SpoolEntry {
  const events = (batch.events ?? []).map((one, at) => previewEvent(one, toNumber(name) + at));
  return { name, batch, events };
}

/** Where a store's spool is: beside a SQLite file, and for a Postgres URL in the home folder. Anything else has none. */
export function toSpoolFolder(database: unknown, home?: string): string | undefined {
  if (typeof database !== "string") return undefined;
  if (!database.includes("://")) return `${resolve(database)}-spool`;
  // A new password or certificate leaves it the same store.
  const store = database.replace(/(?<=:\/\/[^:/@]*):[^/]*(?=@)|[?&](password|ssl\w*)=[^&]*/g, "");
  return home && join(home, `postgres-${sha256(store.replace(/[?&]/g, " ")).slice(0, 16)}-spool`);
}

export function openSpoolFolder(folder: string): SpoolFolder {
  let known = new Map<string, SpoolEntry>();
  const unsaved = new Map<string, SpoolEntry>();
  /** The latest listing, for as long as no input can have reached this process since it was made. */
  let current: readonly SpoolEntry[] | undefined;
  let diskFault: Error | undefined;
  let saving: Promise<unknown> = Promise.resolve();

  function listNames(): string[] {
    try {
      return existsSync(folder) ? readdirSync(folder) : [];
    } catch (error) {
      if (getErrorCode(error) === "ENOTDIR") return [];
      throw toFileFault(folder, error);
    }
  }

  function read(name: string): SpoolEntry | undefined {
    const path = join(folder, name);
    try {
      return toEntry(name, JSON.parse(readFileSync(path, "utf8")));
    } catch (error) {
      // Another process has written it to the store meanwhile.
      if (getErrorCode(error) === "ENOENT") return undefined;
      throw getErrorCode(error) ? toFileFault(path, error) : buildDamagedFault(path);
    }
  }

  function forgetListing() {
    current = undefined;
  }

  function list() {
    if (current) return current;
    const names = listNames().filter(
      (name) => (known.has(name) || ENTRY.test(name)) && !unsaved.has(name),
    );
    const entries: SpoolEntry[] = [];
    for (const name of [...names, ...unsaved.keys()].sort()) {
      const entry = known.get(name) ?? unsaved.get(name) ?? read(name);
      if (!entry) continue;
      if (!known.has(name)) known.set(name, entry);
      entries.push(entry);
    }
    if (known.size > entries.length) known = new Map(entries.map((entry) => [entry.name, entry]));
    if (entries.length > FEW_ENTRIES) {
      current = entries;
      process.nextTick(forgetListing);
    }
    return entries;
  }

  async function save({ name, batch }: SpoolEntry) {
    const path = join(folder, name);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(path + DRAFT, JSON.stringify(batch), { mode: 0o600, flush: true });
      await rename(path + DRAFT, path);
      // Windows cannot open a folder, and journals its entries anyway.
      const handle = process.platform === "win32" ? undefined : await open(folder);
      await handle?.sync().finally(() => handle.close());
    } catch (error) {
      if (existsSync(path + DRAFT)) rmSync(path + DRAFT);
      throw toFileFault(folder, error);
    }
    // It was written to the store meanwhile.
    if (!unsaved.delete(name)) rmSync(path, { force: true });
  }

  return {
    list,

    async add(batch, staysInMemory) {
      // The clock may have been set back.
      const number = Math.max(Date.now() * 1000, toNumber(list().at(-1)?.name) + SPACING);
      const name = `${`${number}`.padStart(16, "0")}-${randomUUID()}.json`;
      unsaved.set(name, toEntry(name, batch));
      forgetListing();
      // In order, so that no other process finds a batch without those before it.
      const saved = saving.then(async () => {
        for (const entry of unsaved.values()) if (entry.name <= name) await save(entry);
      });
      saving = saved.catch(() => {});
      await saved.catch((error) => {
        if (staysInMemory) diskFault = error;
        else if (unsaved.delete(name)) throw error;
      });
    },

    remove({ name }) {
      forgetListing();
      if (!unsaved.delete(name)) rmSync(join(folder, name), { force: true });
    },

    removeDrafts(olderThanMs) {
      for (const name of listNames())
        if (name.endsWith(DRAFT) && !unsaved.has(name.slice(0, -DRAFT.length)))
          if (Math.abs(Date.now() - readKeptTime({ name })) >= olderThanMs)
            rmSync(join(folder, name), { force: true });
    },

    getDiskFault() {
      if (unsaved.size === 0) diskFault = undefined;
      return diskFault;
    },
  };
}

const buildDamagedFault = (path: string) =>
  journalFault(
    "spool_damaged",
    `${path} is damaged, and the writes in it are lost. Delete it, and start your conversations afresh.`,
  );
