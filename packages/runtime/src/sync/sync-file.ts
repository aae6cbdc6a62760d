import { createHash, createPublicKey, sign, verify } from "node:crypto";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { Name, parseJsonObject, toCanonicalJson } from "@keelson/core-contracts";
import { SharedEntry } from "@keelson/memory";
import { z } from "zod";
import { deriveLaptopId, type OwnLaptop } from "./laptops.js";

/*
 * A laptop's file is JSON Lines: a header, one entry a line, and a signature of all that. The signature is
 * of the lines without their endings, which git and editors may change.
 */

const FORMAT = 1;

const Repository = z.object({
  remote: z.string().max(2000).nullable(),
  firstCommit: z.string().max(200).nullable(),
  /** What its `.keelson-project` says. */
  named: Name.nullable(),
});
export type Repository = z.infer<typeof Repository>;

const SharedProject = z.object({ name: Name, repositories: z.array(Repository) });
export type SharedProject = z.infer<typeof SharedProject>;

const Header = z.object({
  keelson: z.literal("sync"),
  format: z.literal(FORMAT),
  laptop: z.string().max(255),
  publicKey: z.base64(),
  projects: z.array(SharedProject),
});
const Footer = z.object({ keelson: z.literal("end"), signature: z.base64() });

export const FileProblem = z.enum(["incomplete", "altered", "newer"]);
export type FileProblem = z.infer<typeof FileProblem>;

export type SyncFile = { readonly entries: SharedEntry[] } & (
  | {
      readonly problem?: undefined;
      readonly laptop: { readonly id: string; readonly name: string };
      readonly projects: readonly SharedProject[];
      readonly signature: string;
    }
  /** What could be read of it only shows whether it holds erased text. */
  | { readonly problem: FileProblem; readonly unreadIds: readonly string[] }
);

export async function readSyncFile(path: string): Promise<SyncFile> {
  const hash = createHash("sha256");
  const [entries, unreadIds] = [[] as SharedEntry[], [] as string[]];
  let first: object | undefined;
  let footer: z.infer<typeof Footer> | undefined;
  const lines = createInterface({ input: createReadStream(path), crlfDelay: Infinity });
  for await (const line of lines) {
    const text = line.trim();
    if (text === "") continue;
    const value = parseJsonObject(text) ?? {};
    footer = "keelson" in value ? Footer.safeParse(value).data : undefined;
    if (footer) continue;
    hash.update(`${text}\n`);
    const entry = first && SharedEntry.safeParse(value).data;
    if (entry) entries.push(entry as SharedEntry);
    else if (first) unreadIds.push(/^\{"id":"([^"]+)"/.exec(text)?.[1] ?? "");
    first ??= value;
  }

  const refuse = (problem: FileProblem) => ({ entries, unreadIds, problem });
  const header = Header.safeParse(first).data;
  if (first && "format" in first && Number(first.format) > FORMAT) return refuse("newer");
  if (!footer) return refuse("incomplete");
  if (!header || !isSigned(hash.digest(), header.publicKey, footer.signature))
    return refuse("altered");
  // It is whole, so what cannot be read is something that a later release has added.
  if (unreadIds.length > 0) return refuse("newer");
  const laptop = { id: deriveLaptopId(header.publicKey), name: header.laptop };
  return { entries, laptop, projects: header.projects, signature: footer.signature };
}

function isSigned(digest: Buffer, publicKey: string, signature: string): boolean {
  try {
    const key = createPublicKey({
      key: Buffer.from(publicKey, "base64"),
      type: "spki",
      format: "der",
    });
    return verify(null, digest, key, Buffer.from(signature, "base64"));
  } catch {
    return false;
  }
}

/** The same entries give the same lines, and the same signature. */
export function buildSyncFile(
  { name: laptop, publicKey, privateKey }: OwnLaptop,
  projects: readonly SharedProject[],
  entries: readonly SharedEntry[],
): { lines: string[]; signature: string } {
  const header = { keelson: "sync", format: FORMAT, laptop, publicKey, projects };
  // Some readers end a line at these two characters, which JSON leaves as they are.
  const lines = [JSON.stringify(header), ...entries.map(toCanonicalJson)].map(
    (line) => `${line.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`,
  );
  const digest = lines.reduce((hash, line) => hash.update(line), createHash("sha256")).digest();
  const signature = sign(null, digest, privateKey).toString("base64");
  return { lines: [...lines, `${JSON.stringify({ keelson: "end", signature })}\n`], signature };
}
