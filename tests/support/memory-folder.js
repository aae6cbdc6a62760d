import { readFileSync, statfsSync } from "node:fs";

const FOLDER = "/dev/shm";
/** Installing a hook copies Node itself, and a container's default is only 64 MiB. */
const NEEDED_BYTES = 2 ** 30;

/** A folder in memory, where SQLite's syncs cost nothing, if there is one with room that programs may run from. */
export function findMemoryFolder() {
  try {
    const mounts = readFileSync("/proc/mounts", "utf8").split("\n");
    const mount = mounts.findLast((line) => line.includes(` ${FOLDER} `));
    const { bavail, bsize } = statfsSync(FOLDER);
    const isUsable = mount?.includes(" rw,") && !mount.includes("noexec");
    return isUsable && bavail * bsize > NEEDED_BYTES ? FOLDER : undefined;
  } catch {
    return undefined;
  }
}
