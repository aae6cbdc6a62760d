import { existsSync, readFileSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileFault, parse, parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import { replaceFile } from "./settings-files.js";

/** How Keelson is installed into one client. */
const SetUp = z.object({
  guard: z.enum(["enforce", "observe", "off"]),
  /** The client's own entries for the servers that Keelson now fronts, just as they were. */
  adopted: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
});
export type SetUp = z.infer<typeof SetUp>;

const fileOf = (home: string, client: string) => join(home, "clients", `${client}.json`);

export function readSetUp(home: string, client: string): SetUp | undefined {
  const file = fileOf(home, client);
  return existsSync(file)
    ? parse(SetUp, parseJsonObject(readFileSync(file, "utf8")), file)
    : undefined;
}

export async function writeSetUp(home: string, client: string, setUp: SetUp): Promise<void> {
  const file = fileOf(home, client);
  const text = `${JSON.stringify(setUp, null, 2)}\n`;
  await replaceFile(file, (draft) => writeFile(draft, text, { mode: 0o600, flush: true })).catch(
    (error) => Promise.reject(fileFault(file, error)),
  );
}

/** It is kept, in case the client had another server of an adopted one's name by then. */
export async function retireSetUp(home: string, client: string, backups: string): Promise<void> {
  if (!existsSync(fileOf(home, client))) return;
  await mkdir(backups, { recursive: true, mode: 0o700 });
  await rename(
    fileOf(home, client),
    join(backups, `${new Date().toISOString().replaceAll(":", "")}-set-up.json`),
  );
}
