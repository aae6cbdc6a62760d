import { matchesDigest } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { type IntegrityProblem, type IntegrityReport, scan } from "@keelson/database";
import { sql } from "kysely";
import { REDACTED } from "../kind.js";
import type { Tables } from "../storage/tables.js";
import {
  formatVersionKey,
  hashVersion,
  selectVersions,
  type VersionKey,
} from "../storage/versions.js";

export async function verify(reader: Reader): Promise<IntegrityReport> {
  const problems: IntegrityProblem[] = [];
  const report = (key: VersionKey, kind: IntegrityProblem["kind"], what: string) =>
    problems.push({ kind, record: key.id, message: `Artifact ${formatVersionKey(key)} ${what}.` });

  let checked = 0;
  for await (const row of scan(selectVersions(reader), ["seq"])) {
    checked += 1;
    const { body, salt, fingerprint } = row;
    if (hashVersion(row) !== row.hash) report(row, "altered", "was altered");
    else if (body === null || salt === null || fingerprint === null) {
      if (row.status !== REDACTED) report(row, "removed", "lost its body without being redacted");
    } else if (!matchesDigest(row.digest, { body, salt, fingerprint })) {
      report(row, "altered", "had its body altered");
    }
  }

  const dangling = await reader
    .tables<Tables>()
    .selectFrom("artifact_references as r")
    .leftJoin("artifact_versions as v", (join) =>
      join.onRef("v.id", "=", "r.id").onRef("v.version", "=", "r.version"),
    )
    .select(["r.id", "r.version", "holder", "v.digest"])
    .where(sql<boolean>`v.digest is null or v.digest <> r.digest`)
    .orderBy("r.id")
    .orderBy("holder")
    .execute();
  for (const { holder, digest, ...key } of dangling) {
    if (digest === null) report(key, "removed", `was removed, though ${holder} refers to it`);
    else report(key, "altered", `is not what ${holder} referred to`);
  }
  return { checked, problems };
}
