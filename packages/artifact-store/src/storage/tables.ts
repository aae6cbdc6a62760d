import { Id, Name, Origin, Sensitivity } from "@keelson/core-contracts";
import type { Migration } from "@keelson/database";
import { definePortableTables } from "@keelson/database";
import type { Generated } from "kysely";
import { z } from "zod";

const key = { id: Id, version: z.string() };

const HeadRow = z.strictObject({ id: Id, project: Name, kind: Id, latest: z.string().nullable() });
const VersionRow = z.strictObject({
  ...key,
  project: Name,
  kind: Id,
  status: Id,
  origin: Origin,
  sensitivity: Sensitivity,
  created_at: z.int(),
  /** JSON: provenance, parents, uses and capabilities. Ids only, since it outlives erasure. */
  links: z.string(),
  digest: Id,
  hash: Id,
});
export type VersionRow = z.infer<typeof VersionRow>;
const BodyRow = z.strictObject({ ...key, salt: Id, fingerprint: Id, body: z.string() });
const CapabilityRow = z.strictObject({ ...key, capability: Id });
const ReferenceRow = z.strictObject({ ...key, holder: z.string(), digest: Id });

export interface Tables {
  /** Writers lock this row. `latest` is the highest version ever written, so none is reused. */
  artifacts: z.infer<typeof HeadRow>;
  artifact_versions: VersionRow & { seq: Generated<number> };
  artifact_bodies: z.infer<typeof BodyRow>;
  artifact_capabilities: z.infer<typeof CapabilityRow>;
  /** `holder` is an event's id, or another artifact's `id@version`. */
  artifact_references: z.infer<typeof ReferenceRow>;
}

export const { dump, load } = definePortableTables({
  artifacts: { row: HeadRow, orderBy: ["id"] },
  artifact_versions: { row: VersionRow, orderBy: ["seq"] },
  artifact_bodies: { row: BodyRow, orderBy: ["id", "version"] },
  artifact_capabilities: { row: CapabilityRow, orderBy: ["id", "version", "capability"] },
  artifact_references: { row: ReferenceRow, orderBy: ["id", "version", "holder"] },
});

export const migrations: Migration[] = [
  {
    name: "create the artifact store",
    statements: ({ types: { key, integer, serial } }) => [
      `create table artifacts (
        id ${key} not null primary key,
        project ${key} not null,
        kind ${key} not null,
        latest ${key})`,
      `create table artifact_versions (
        seq ${serial},
        id ${key} not null,
        version ${key} not null,
        project ${key} not null,
        kind ${key} not null,
        status ${key} not null,
        origin ${key} not null,
        sensitivity ${key} not null,
        created_at ${integer} not null,
        links text not null,
        digest ${key} not null,
        hash ${key} not null,
        unique (id, version))`,
      "create index artifact_versions_by_kind on artifact_versions (project, kind, seq)",
      "create index artifact_versions_by_digest on artifact_versions (digest)",
      `create table artifact_bodies (
        id ${key} not null,
        version ${key} not null,
        salt ${key} not null,
        fingerprint ${key} not null,
        body text not null,
        primary key (id, version))`,
      "create index artifact_bodies_by_fingerprint on artifact_bodies (fingerprint)",
      `create table artifact_capabilities (
        id ${key} not null,
        version ${key} not null,
        capability ${key} not null,
        primary key (id, version, capability))`,
      "create index artifact_capabilities_by_name on artifact_capabilities (capability)",
      `create table artifact_references (
        id ${key} not null,
        version ${key} not null,
        holder ${key} not null,
        digest ${key} not null,
        primary key (id, version, holder))`,
      "create index artifact_references_by_holder on artifact_references (holder)",
    ],
  },
];
