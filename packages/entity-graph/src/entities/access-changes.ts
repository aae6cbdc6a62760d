import { FULL_GRANT } from "@keelson/core-contracts";
import type { GraphReader } from "../deps.js";
import { isEntityId } from "./entity.js";
import { loadCurrentEntity, loadEntity, toStoredEntity } from "./records.js";

const CHANGES = ["elevate", "demote", "grant", "merge", "split"];

export interface AccessChanges {
  /** Differs after each change to the entity's trust, grant or identity. */
  readonly mark: string;
  /** The time of a demotion that has not been reversed. Infinite for an entity that is untrusted or erased. */
  readonly distrustedUntil?: number;
}

export async function readAccessChanges(from: GraphReader, id: string): Promise<AccessChanges> {
  if (!isEntityId(id)) return { mark: "" };
  const current = (await loadCurrentEntity(from, id)) ?? (await loadEntity(from, id));
  if (!current) return { mark: "gone", distrustedUntil: Infinity };

  let [version, demotedAt]: [string, number | undefined] = ["", undefined];
  for await (const artifact of from.artifacts.list(from.reader, FULL_GRANT, {
    ids: [current.id],
  })) {
    const action = toStoredEntity(artifact)?.body.change.action ?? "";
    if (CHANGES.includes(action)) version = artifact.version;
    if (action === "demote") demotedAt = artifact.createdAt;
  }
  const { trust, formerTrust } = current.body;
  const distrustedUntil = trust === "untrusted" ? Infinity : formerTrust && demotedAt;
  return { mark: `${current.id}@${version}`, distrustedUntil };
}
