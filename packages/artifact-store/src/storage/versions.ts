import { type ArtifactRef, sha256 } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { sql } from "kysely";
import type { Artifact } from "../artifact.js";
import type { Tables, VersionRow } from "./tables.js";

export type VersionKey = Pick<ArtifactRef, "id" | "version">;
export type VersionLinks = Pick<Artifact, "provenance" | "parents" | "uses" | "capabilities">;

export const formatVersionKey = ({ id, version }: VersionKey) => `${id}@${version}`;

/** True of the rows of `table` that belong to one of these versions. */
export const isOneOf = (table: string, keys: readonly VersionKey[]) =>
  sql<boolean>`(${sql.ref(`${table}.id`)}, ${sql.ref(`${table}.version`)})
    in (${sql.join(keys.map(({ id, version }) => sql`(${id}, ${version})`))})
    and ${sql.ref(`${table}.id`)} in (${sql.join(keys.map(({ id }) => id))})`;

/** Versions, as `v`, with their bodies, whose columns are null once erased. */
export const selectVersions = (reader: Reader) =>
  reader
    .tables<Tables>()
    .selectFrom("artifact_versions as v")
    .leftJoin("artifact_bodies as b", (join) =>
      join.onRef("b.id", "=", "v.id").onRef("b.version", "=", "v.version"),
    )
    .selectAll("v")
    .select(["salt", "fingerprint", "body"]);

/**
 * Hashes everything about a version except its status. The order of the fields is part of the
 * stored format.
 */
export function hashVersion(row: Omit<VersionRow, "hash" | "status">): string {
  const { id, version, project, kind, origin, sensitivity, created_at, links, digest } = row;
  return sha256(
    JSON.stringify([id, version, project, kind, origin, sensitivity, created_at, links, digest]),
  );
}

export function toArtifact(row: VersionRow & { body: string | null }): Artifact {
  const { id, version, digest, project, kind, status, origin, sensitivity } = row;
  return {
    id,
    version,
    digest,
    project,
    kind,
    status,
    origin,
    sensitivity,
    createdAt: row.created_at,
    ...(JSON.parse(row.links) as VersionLinks),
    body: row.body === null ? undefined : JSON.parse(row.body),
  };
}
