import { FULL_GRANT, maskContent, toBatches } from "@keelson/core-contracts";
import type { TextRedaction, Transaction } from "@keelson/database";
import type { ArtifactKind } from "../kind.js";
import { getArtifact, listArtifacts } from "../reading/query.js";
import type { VersionKey } from "../storage/versions.js";
import { eraseVersions } from "./erase.js";
import { type PutDeps, putArtifact } from "./put.js";

/**
 * Erases each version that contains the text. If that includes the newest, a redacted copy is
 * written as a patch version.
 */
export async function redactText(
  deps: PutDeps,
  kinds: readonly ArtifactKind[],
  tx: Transaction,
  { ids, selectMask }: TextRedaction,
): Promise<string[]> {
  const redacted: VersionKey[] = [];
  const replacements: Parameters<typeof putArtifact>[] = [];

  for await (const some of toBatches(ids, 500))
    for await (const artifact of listArtifacts(tx, FULL_GRANT, { ids: some })) {
      const { id, version, body } = artifact;
      const kind = kinds.find((declared) => declared.kind === artifact.kind);
      const mask = body === undefined ? undefined : selectMask(artifact.id);
      const masked = mask && maskContent(kind?.body, body, mask);
      if (masked === undefined) continue;

      redacted.push({ id, version });
      if (kind && (await getArtifact(tx, FULL_GRANT, id))?.version === version) {
        const draft = { ...artifact, body: masked, version: "patch", ifLatest: version };
        replacements.push([deps, tx, kind, draft]);
      }
    }
  for (const replacement of replacements) await putArtifact(...replacement);
  await eraseVersions(tx, redacted);
  return [...new Set(redacted.map(({ id }) => id))];
}
