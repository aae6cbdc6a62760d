import { randomUUID } from "node:crypto";
import { link, mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getErrorCode, toFileFault } from "@keelson/core-contracts";

/**
 * Events on disk, one in each file, named so that they sort in the order of writing. Any number of
 * processes may add events.
 */
export interface Spool {
  /** Resolves once the text would outlast a power cut. */
  add(text: string): Promise<void>;
  listWaiting(): Promise<string[]>;
  /** Returns undefined if another process has forwarded the event in the meantime. */
  read(name: string): Promise<string | undefined>;
  remove(name: string): Promise<void>;
  /** Moves a refused event out of the queue, and writes the reason in a file beside it. */
  setAside(name: string, reason: string): Promise<void>;
  listRefused(): Promise<string[]>;
  /** Moves every refused event back to its place in the queue. */
  retry(): Promise<number>;
  /** Records that a request has been begun. Returns false if it had been begun before. */
  markBegun(request: string): Promise<boolean>;
  /** Deletes the records of all begun requests except these. */
  forgetBegunExcept(requests: readonly string[]): Promise<void>;
}

const EVENT = /^\d{16}\.json$/;
const ignoreMissing = (error: unknown) =>
  getErrorCode(error) === "ENOENT" ? undefined : Promise.reject(error);

/** Flushes a file or folder to disk. With `text`, it first creates the file. */
async function syncToDisk(path: string, text?: string) {
  const file = await open(path, text === undefined ? "r" : "wx", 0o600);
  try {
    if (text !== undefined) await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Windows cannot open a folder, and journals its entries anyway. */
const syncFolder = (path: string) => (process.platform === "win32" ? undefined : syncToDisk(path));

export async function openSpool(folder: string): Promise<Spool> {
  const drafts = join(folder, "drafts");
  const waiting = join(folder, "waiting");
  const refused = join(folder, "refused");
  const begun = join(folder, "begun");
  for (const path of [drafts, waiting, refused, begun])
    await mkdir(path, { recursive: true, mode: 0o700 }).catch((error) =>
      Promise.reject(toFileFault(folder, error)),
    );
  const listEvents = async (path: string) =>
    (await readdir(path)).filter((name) => EVENT.test(name)).sort();
  const move = (from: string, to: string, name: string) =>
    rename(join(from, name), join(to, name)).catch(ignoreMissing);

  // A device's clock may be set back, so a new number is also kept above every number in the spool.
  let last = Math.max(
    ...[await listEvents(waiting), await listEvents(refused)].map((names) =>
      Number.parseInt(names.at(-1) ?? "0", 10),
    ),
  );
  async function publish(draft: string): Promise<void> {
    last = Math.max(last + 1, Date.now() * 1000);
    // Unlike a rename, a link does not replace another process's event.
    await link(draft, join(waiting, `${`${last}`.padStart(16, "0")}.json`)).catch((error) =>
      getErrorCode(error) === "EEXIST" ? publish(draft) : Promise.reject(error),
    );
  }
  async function write(text: string) {
    const draft = join(drafts, randomUUID());
    try {
      await syncToDisk(draft, text);
      await publish(draft);
      await syncFolder(waiting);
    } catch (error) {
      throw toFileFault(folder, error);
    } finally {
      await rm(draft, { force: true });
    }
  }
  let writing: Promise<unknown> = Promise.resolve();

  return {
    add(text) {
      const written = writing.then(() => write(text));
      writing = written.catch(() => {});
      return written;
    },
    listWaiting: () => listEvents(waiting),
    read: (name) => readFile(join(waiting, name), "utf8").catch(ignoreMissing),
    remove: (name) => rm(join(waiting, name), { force: true }),
    async setAside(name, reason) {
      await writeFile(join(refused, `${name}.why`), `${reason}\n`);
      await move(waiting, refused, name);
    },
    listRefused: () => listEvents(refused),
    async retry() {
      const names = await listEvents(refused);
      for (const name of names) {
        await move(refused, waiting, name);
        await rm(join(refused, `${name}.why`), { force: true });
      }
      return names.length;
    },
    async markBegun(request) {
      const isFirst = await syncToDisk(join(begun, encodeURIComponent(request)), "").then(
        () => true,
        (error) => (getErrorCode(error) === "EEXIST" ? false : Promise.reject(error)),
      );
      await syncFolder(begun);
      return isFirst;
    },
    async forgetBegunExcept(requests) {
      const kept = requests.map(encodeURIComponent);
      for (const name of await readdir(begun))
        if (!kept.includes(name)) await rm(join(begun, name), { force: true });
    },
  };
}
