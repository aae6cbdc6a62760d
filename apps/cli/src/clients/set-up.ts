import { existsSync, readFileSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { parse, parseJsonObject } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime";
import { z } from "zod";
import { toBackupPath } from "./settings-files.js";

/** How Keelson is installed into one client. */
const ClientSetUp = z.object({
  guard: z.enum(["enforce", "observe", "off"]),
  /** The client's own entries for the servers that Keelson now fronts, just as they were. */
  adopted: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
});
export type ClientSetUp = z.infer<typeof ClientSetUp>;

const getSetUpFile = (home: string, client: string) => join(home, "clients", `${client}.json`);

export function readSetUp(home: string, client: string): ClientSetUp | undefined {
  const file = getSetUpFile(home, client);
  return existsSync(file)
    ? parse(ClientSetUp, parseJsonObject(readFileSync(file, "utf8")), file)
    : undefined;
}

export async function writeSetUp(home: string, client: string, setUp: ClientSetUp): Promise<void> {
  await replaceFile(getSetUpFile(home, client), `${JSON.stringify(setUp, null, 2)}\n`);
}

/**
 * Moves the set-up to the backups. It may hold the only copy of an adopted server, if the client
 * has since given that name to another.
 */
export async function archiveSetUp(home: string, client: string, backups: string): Promise<void> {
  if (!existsSync(getSetUpFile(home, client))) return;
  await mkdir(backups, { recursive: true, mode: 0o700 });
  await rename(getSetUpFile(home, client), toBackupPath(backups, "set-up.json"));
}
