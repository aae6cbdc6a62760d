import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reading } from "../deps.js";
import { isEntityId } from "./entity.js";
import { currentEntity, loadEntity, storedOf } from "./records.js";

const CHANGES = ["elevate", "demote", "grant", "merge", "split"];

/**
 * For whoever builds on what an entity did. The mark differs after each change to its trust, its grant or who it is.
 * `distrustedUntil` is the time of a demotion that has not been made good, and has no end for one that is untrusted or erased.
 */
export async function accessChanges(from: Reading, id: string) {
  if (!isEntityId(id)) return { mark: "" };
  const current = (await currentEntity(from, id)) ?? (await loadEntity(from, id));
  if (!current) return { mark: "gone", distrustedUntil: Infinity };

  let [version, demotedAt]: [string, number | undefined] = ["", undefined];
  for await (const artifact of from.artifacts.list(from.reader, FULL_GRANT, {
    ids: [current.id],
  })) {
    const action = storedOf(artifact)?.body.change.action ?? "";
    if (CHANGES.includes(action)) version = artifact.version;
    if (action === "demote") demotedAt = artifact.createdAt;
  }
  const { trust, formerTrust } = current.body;
  const distrustedUntil = trust === "untrusted" ? Infinity : formerTrust && demotedAt;
  return { mark: `${current.id}@${version}`, distrustedUntil };
}
