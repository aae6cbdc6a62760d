import { FULL_GRANT } from "@keelson/core-contracts";
import { maskStrings } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import type { Strike } from "@keelson/database/internal";
import type { ArtifactKind } from "../kind.js";
import { get, list } from "../reading/query.js";
import type { VersionKey } from "../storage/versions.js";
import { eraseVersions } from "./erase.js";
import { type PutDeps, put } from "./put.js";

/** Erases each version that holds the text. The newest lives on as a patch, with it blacked out. */
export async function strike(
  deps: PutDeps,
  kinds: readonly ArtifactKind[],
  tx: Transaction,
  { projects, maskFor }: Strike,
): Promise<string[]> {
  const struck: VersionKey[] = [];
  const replacements: Parameters<typeof put>[] = [];

  for await (const artifact of list(tx, { projects, sensitivity: "secret" }, {})) {
    const { id, version, body } = artifact;
    const kind = kinds.find((declared) => declared.kind === artifact.kind);
    const mask = body === undefined ? undefined : maskFor(artifact, body);
    const masked = mask && maskStrings(kind?.body, body, mask);
    if (masked === undefined) continue;

    struck.push({ id, version });
    if (kind && (await get(tx, FULL_GRANT, id))?.version === version) {
      const draft = { ...artifact, body: masked, version: "patch", ifLatest: version };
      replacements.push([deps, tx, kind, draft]);
    }
  }
  for (const replacement of replacements) await put(...replacement);
  await eraseVersions(tx, struck);
  return [...new Set(struck.map(({ id }) => id))];
}
