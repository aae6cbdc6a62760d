import type { Artifact } from "@keelson/artifact-store";
import { deriveId, FULL_GRANT, mapStrings } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import type { MemoryBody } from "../model/kinds.js";
import { toStoredArtifact } from "../model/records.js";
import type { Content, Revision, SharedRecord } from "./shared-record.js";
import type { KnownRevision, SyncRow } from "./tables.js";

/** Stands for a version that this laptop does not have, which reads as an erased one. */
const MISSING_VERSION = "0.0.0";

export const dropPatch = (version: string) => version.replace(/\.\d+$/, "");

/** Maps each id to its versions, oldest first, erased ones included. */
export async function loadVersions({ artifacts, reader }: ReadContext, ids: readonly string[]) {
  const versions = new Map<string, Artifact[]>();
  for await (const one of artifacts.list(reader, FULL_GRANT, { ids }))
    if (!versions.get(one.id)?.push(one)) versions.set(one.id, [one]);
  return versions;
}

/** Rewrites what a body names: messages by their ids, and its own earlier revisions. */
export function translateBody<Body extends object>(
  body: Body,
  messageIds: ReadonlyMap<string, string>,
  findVersion: (name: string) => string | undefined,
): Body {
  const translated = mapStrings(body, (text) => messageIds.get(text) ?? text) as Body;
  if (!("formerly" in translated)) return translated;
  const { formerly, undo } = translated as Pick<MemoryBody, "formerly" | "undo">;
  const rename = (name: string) => findVersion(name) ?? MISSING_VERSION;
  return {
    ...translated,
    formerly: formerly.map((one) => ({ ...one, version: rename(one.version) })),
    undo: undo && { ...undo, to: rename(undo.to) },
  };
}

export interface ConvertedArtifact {
  readonly record: SharedRecord;
  /** Its revisions, with those that were made here since the last sync. */
  readonly known: readonly KnownRevision[];
}

/** Reads a memory or a source, whose last version has not been erased, as laptops exchange it. */
export function convertArtifact(
  versions: readonly Artifact[],
  row: SyncRow | undefined,
  sharedIds: ReadonlyMap<string, string>,
): ConvertedArtifact {
  const { id, project, kind } = versions[0] as Artifact & { kind: "memory" | "source" };
  const patched = new Map<string | undefined, Artifact[]>();
  for (const one of versions)
    if (!patched.get(dropPatch(one.version))?.push(one)) patched.set(dropPatch(one.version), [one]);

  const known: KnownRevision[] = JSON.parse(row?.revisions ?? "[]");
  for (const [version, patches] of [...patched].slice(kind === "source" ? -1 : 0)) {
    const status = kind === "source" ? patches.at(-1)?.status : undefined;
    const seen = kind === "source" ? known.slice(-1) : known;
    if (seen.some((one) => one.version === version && one.status === status)) continue;
    const after = known.slice(-1).map((last) => last.id);
    // A digest is salted, and is the same in a copy of the store.
    const parts = [`${patches[0]?.digest}`, ...(status ? [status, ...after] : [])];
    known.push({ id: deriveId("rev", ...parts), after, version, status });
  }

  const findRevision = (name: string) => known.find((one) => one.version === dropPatch(name))?.id;
  const revisions = known.map(({ version, status: _, ...one }, at): Revision => {
    const patches = patched.get(version) ?? [];
    const stored = toStoredArtifact(patches.at(-1));
    if (!stored) return patches.length > 0 ? { ...one, erased: true } : one;
    if (kind === "source" && at < known.length - 1) return one;
    const { status, origin, sensitivity, provenance, body } = stored;
    const { path: _path, ...said } = { path: undefined, ...body };
    const labels = { status, origin, sensitivity, by: provenance.actor, at: patches[0]?.createdAt };
    const content = { ...labels, body: translateBody(said, sharedIds, findRevision) };
    return { ...one, content: content as Content };
  });
  return { record: { kind, id, project, reach: row?.reach ?? undefined, revisions }, known };
}
