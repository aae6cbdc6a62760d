import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { onTestFinished } from "vitest";
import { run } from "./run.ts";

const asRoot = (...command) =>
  process.getuid() === 0 ? run(command[0], command.slice(1)) : run("sudo", ["-n", ...command]);

/** A real file system of 16 MiB, until the test ends. */
export async function smallDisk() {
  const folder = tempFolder();
  await asRoot("mount", "-t", "tmpfs", "-o", `size=16m,uid=${process.getuid()}`, "tmpfs", folder);
  onTestFinished(() => asRoot("umount", "--lazy", folder));
  const filler = join(folder, "filler");
  return {
    folder,
    fill() {
      try {
        writeFileSync(filler, Buffer.alloc(2 ** 24));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler),
    remount: (mode) => asRoot("mount", "-o", `remount,${mode}`, folder),
  };
}
