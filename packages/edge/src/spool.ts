import { randomUUID } from "node:crypto";
import { link, mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, fileFault } from "@keelson/core-contracts/internal";

/** Events on disk, one a file, named so that they sort in the order of writing. Any number of processes may add to it. */
export interface Spool {
  /** Resolves once the text would outlast a power cut. */
  add(text: string): Promise<void>;
  waiting(): Promise<string[]>;
  /** Undefined if another process has forwarded it meanwhile. */
  read(name: string): Promise<string | undefined>;
  remove(name: string): Promise<void>;
  /** Keeps it out of the way of the others, with the reason beside it. */
  setAside(name: string, reason: string): Promise<void>;
  refused(): Promise<string[]>;
  /** Puts all that were set aside back in their places. */
  retry(): Promise<number>;
  /** Whether this is the first time that a request is begun. */
  begin(request: string): Promise<boolean>;
  /** Forgets that any but these were begun. */
  keepBegun(requests: readonly string[]): Promise<void>;
}

const EVENT = /^\d{16}\.json$/;
const ifMissing = (error: unknown) =>
  codeOf(error) === "ENOENT" ? undefined : Promise.reject(error);

async function synced(path: string, text?: string) {
  const file = await open(path, text === undefined ? "r" : "wx", 0o600);
  try {
    if (text !== undefined) await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Windows cannot open a folder, and journals its entries anyway. */
const syncFolder = (path: string) => (process.platform === "win32" ? undefined : synced(path));

export async function openSpool(folder: string): Promise<Spool> {
  const inside = (name: string) => join(folder, name);
  const [drafts, waiting, refused, begun] = [
    inside("drafts"),
    inside("waiting"),
    inside("refused"),
    inside("begun"),
  ];
  for (const path of [drafts, waiting, refused, begun])
    await mkdir(path, { recursive: true, mode: 0o700 }).catch((error) =>
      Promise.reject(fileFault(folder, error)),
    );
  const eventsIn = async (path: string) =>
    (await readdir(path)).filter((name) => EVENT.test(name)).sort();
  const move = (from: string, to: string, name: string) =>
    rename(join(from, name), join(to, name)).catch(ifMissing);

  // A device's clock may be set back, so numbers also never fall below those that are there.
  let last = Math.max(
    ...[await eventsIn(waiting), await eventsIn(refused)].map((names) =>
      Number.parseInt(names.at(-1) ?? "0", 10),
    ),
  );
  async function publish(draft: string): Promise<void> {
    last = Math.max(last + 1, Date.now() * 1000);
    // Unlike a rename, a link does not replace another process's event.
    await link(draft, join(waiting, `${`${last}`.padStart(16, "0")}.json`)).catch((error) =>
      codeOf(error) === "EEXIST" ? publish(draft) : Promise.reject(error),
    );
  }
  async function write(text: string) {
    const draft = join(drafts, randomUUID());
    try {
      await synced(draft, text);
      await publish(draft);
      await syncFolder(waiting);
    } catch (error) {
      throw fileFault(folder, error);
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
    waiting: () => eventsIn(waiting),
    read: (name) => readFile(join(waiting, name), "utf8").catch(ifMissing),
    remove: (name) => rm(join(waiting, name), { force: true }),
    async setAside(name, reason) {
      await writeFile(join(refused, `${name}.why`), `${reason}\n`);
      await move(waiting, refused, name);
    },
    refused: () => eventsIn(refused),
    async retry() {
      const names = await eventsIn(refused);
      for (const name of names) {
        await move(refused, waiting, name);
        await rm(join(refused, `${name}.why`), { force: true });
      }
      return names.length;
    },
    async begin(request) {
      const isFirst = await synced(join(begun, encodeURIComponent(request)), "").then(
        () => true,
        (error) => (codeOf(error) === "EEXIST" ? false : Promise.reject(error)),
      );
      await syncFolder(begun);
      return isFirst;
    },
    async keepBegun(requests) {
      const kept = requests.map(encodeURIComponent);
      for (const name of await readdir(begun))
        if (!kept.includes(name)) await rm(join(begun, name), { force: true });
    },
  };
}
