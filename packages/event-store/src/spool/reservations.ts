import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { getErrorCode } from "@keelson/core-contracts";

/**
 * Keeps an event's id from this machine's other processes, until the event is written or kept. Otherwise two
 * could keep different events under one id, and neither would learn of it.
 */
export interface Reservations {
  /** False if another owner has the id. */
  reserve(id: string, owner: string): boolean;
  release(id: string): void;
}

const SUFFIX = ".reserved";
/** An older one was left by a process that was killed. */
const LIFE_MS = 60_000;

/** Each reservation is a file in the spool's folder. With no folder nothing is kept, so the store settles every race. */
export function openReservations(folder: string | undefined): Reservations {
  if (folder === undefined) return { reserve: () => true, release() {} };

  return {
    reserve(id, owner) {
      const path = join(folder, id + SUFFIX);
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        removeAbandoned(folder);
        writeFileSync(path, owner, { flag: "wx", mode: 0o600 });
        return true;
      } catch (error) {
        // A disk that takes no reservation takes no rival's event either.
        return getErrorCode(error) !== "EEXIST" || (readOwner(path) ?? owner) === owner;
      }
    },

    release(id) {
      const path = join(folder, id + SUFFIX);
      if (existsSync(path)) rmSync(path, { force: true });
    },
  };
}

function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder).filter((one) => one.endsWith(SUFFIX))) {
    const found = statSync(join(folder, name), { throwIfNoEntry: false });
    if (found && Date.now() - found.mtimeMs > LIFE_MS) rmSync(join(folder, name), { force: true });
  }
}

function readOwner(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
