import type { Page, Scope } from "@keelson/core-contracts";
import {
  allows,
  buildCursorSchema,
  Id,
  isWithinCeiling,
  Name,
  parse,
  sealContent,
  toCursor,
} from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { compileOnce, isAmong, matchesScope, scan } from "@keelson/database";
import { sql } from "kysely";
import semver from "semver";
import { z } from "zod";
import type { Artifact } from "../artifact.js";
import { selectVersions, toArtifact } from "../storage/versions.js";

const VersionRange = z
  .string()
  .refine((range) => semver.validRange(range) !== null, "must be a version range such as ^1.2.0");

const ArtifactFilter = z.strictObject({
  project: Name.optional(),
  ids: z.array(Id).max(1000).readonly().optional(),
  kind: Id.optional(),
  statuses: z.array(Id).readonly().optional(),
  capability: Id.optional(),
  digest: Id.optional(),
  /** Versions whose body equals this one. */
  body: z.unknown().optional(),
  /** An exact version, or a range in npm's syntax. */
  version: VersionRange.optional(),
  /** Only each artifact's newest version. */
  latest: z.boolean().default(false),
});
export type ArtifactFilter = z.input<typeof ArtifactFilter>;

const ArtifactQuery = ArtifactFilter.extend({
  limit: z.int().min(1).max(1000).default(100),
  cursor: buildCursorSchema(1).optional(),
});
/** The filters and paging of `store.query`. A version must match every filter that is given. */
export type ArtifactQuery = z.input<typeof ArtifactQuery>;

async function* scanMatches(
  reader: Reader,
  scope: Scope,
  filter: z.output<typeof ArtifactFilter>,
  after = 0,
) {
  const exactVersion = filter.version && (semver.valid(filter.version) ?? undefined);
  const conditions = [
    filter.project && sql<boolean>`project = ${filter.project}`,
    filter.ids && isAmong("v.id", filter.ids),
    filter.kind && sql<boolean>`kind = ${filter.kind}`,
    filter.statuses && isAmong("status", filter.statuses),
    exactVersion && sql<boolean>`v.version = ${exactVersion}`,
    filter.digest && sql<boolean>`digest = ${filter.digest}`,
    filter.body !== undefined &&
      sql<boolean>`fingerprint = ${sealContent(filter.body).fingerprint}`,
    filter.capability &&
      sql<boolean>`(v.id, v.version) in (
        select id, version from artifact_capabilities where capability = ${filter.capability})`,
    filter.latest &&
      sql<boolean>`not exists (
        select 1 from artifact_versions newer where newer.id = v.id and newer.seq > v.seq)`,
    after > 0 && sql<boolean>`seq > ${after}`,
  ].filter((condition) => typeof condition === "object");

  const rows = selectVersions(reader).where((eb) =>
    eb.and([matchesScope("v", scope, { isNarrow: filter.ids !== undefined }), ...conditions]),
  );
  for await (const row of scan(rows, ["seq"])) {
    if (filter.version === undefined || semver.satisfies(row.version, filter.version)) yield row;
  }
}

/** Every matching version, in the order of writing. */
export async function* listArtifacts(reader: Reader, scope: Scope, filter: ArtifactFilter) {
  for await (const row of scanMatches(reader, scope, parse(ArtifactFilter, filter))) {
    yield toArtifact(row);
  }
}

/** Like `listArtifacts`, a page at a time. */
export async function queryArtifacts(reader: Reader, scope: Scope, input: ArtifactQuery) {
  const { limit, cursor, ...filter } = parse(ArtifactQuery, input);
  const page: Page<Artifact> = { items: [], cursor: null };
  let lastSeq = 0;
  for await (const row of scanMatches(reader, scope, filter, cursor?.[0])) {
    if (page.items.length === limit) return { ...page, cursor: toCursor(lastSeq) };
    page.items.push(toArtifact(row));
    lastSeq = row.seq;
  }
  return page;
}

const selectNewest = compileOnce((reader, id: string) =>
  selectVersions(reader).where("v.id", "=", id).orderBy("v.seq", "desc").limit(sql.lit(1)),
);

/** The highest version within `range`, or with no range the newest. */
export async function getArtifact(reader: Reader, scope: Scope, id: string, range?: string) {
  if (range === undefined) {
    const [row] = await selectNewest(reader, parse(Id, id));
    const isOpen =
      row &&
      allows(scope.projects, row.project) &&
      isWithinCeiling(scope.sensitivity, row.sensitivity);
    return isOpen ? toArtifact(row) : undefined;
  }
  let highest: Artifact | undefined;
  for await (const artifact of listArtifacts(reader, scope, { ids: [id], version: range }))
    highest = artifact;
  return highest;
}
