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
  /** Its `entries` are the lines that could be read. They only show whether it holds erased text. */
  | { readonly problem: FileProblem }
);

export async function readSyncFile(path: string): Promise<SyncFile> {
  const [hash, entries] = [createHash("sha256"), [] as SharedEntry[]];
  let [first, last, isUnderstood]: [object | undefined, object | undefined, boolean] = [
    undefined,
    undefined,
    true,
  ];
  for await (const line of createInterface({
    input: createReadStream(path),
    crlfDelay: Infinity,
  })) {
    const text = line.trim();
    if (text === "") continue;
    last = parseJsonObject(text) ?? {};
    if (Footer.safeParse(last).success) continue;
    hash.update(`${text}\n`);
    const entry = first && SharedEntry.safeParse(last).data;
    if (entry) entries.push(entry as SharedEntry);
    else if (first) isUnderstood = false;
    first ??= last;
  }

  const [header, footer] = [Header.safeParse(first).data, Footer.safeParse(last).data];
  if (first && "format" in first && Number(first.format) > FORMAT)
    return { entries, problem: "newer" };
  if (!footer) return { entries, problem: "incomplete" };
  if (!header || !isSigned(hash.digest(), header.publicKey, footer.signature))
    return { entries, problem: "altered" };
  // It is whole, so what cannot be read is something that a later release has added.
  if (!isUnderstood) return { entries, problem: "newer" };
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
