import { existsSync, readFileSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { parse, parseJsonObject } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime/internal";
import { z } from "zod";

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
  await replaceFile(fileOf(home, client), `${JSON.stringify(setUp, null, 2)}\n`);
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
