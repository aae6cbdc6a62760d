import {
  ArtifactRef,
  type Clock,
  Id,
  Name,
  Origin,
  parse,
  Sensitivity,
  sealContent,
} from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { executeInSlices } from "@keelson/database";
import { z } from "zod";
import type { Artifact, ArtifactDraft } from "../artifact.js";
import { artifactFault } from "../faults.js";
import { type ArtifactKind, REDACTED } from "../kind.js";
import { hold } from "../references/holds.js";
import type { Tables } from "../storage/tables.js";
import { formatVersionKey, hashVersion, selectVersions, toArtifact } from "../storage/versions.js";
import { chooseNextVersion } from "./next-version.js";

export interface PutDeps {
  readonly now: Clock;
  /**
   * Returns the ids, among these, that are not events of the project. If it is omitted, provenance
   * is not checked.
   */
  readonly missingEvents?: (tx: Transaction, project: string, ids: string[]) => Promise<string[]>;
}

export interface PutResult {
  /**
   * `unchanged` means that nothing was written, because the stored `artifact` has the same body and
   * labels.
   */
  readonly outcome: "created" | "unchanged";
  readonly artifact: Artifact;
}

const CheckedDraft = z.object({
  id: Id,
  project: Name,
  status: Id,
  origin: Origin,
  sensitivity: Sensitivity.default("internal"),
  provenance: z.strictObject({
    actor: Id,
    correlationId: Id.optional(),
    events: z.array(Id).optional(),
  }),
  version: z.string().max(200).optional(),
  ifLatest: z.string().nullish(),
  parents: z.array(ArtifactRef).default([]),
  uses: z.array(ArtifactRef).default([]),
  capabilities: z.array(Id).default([]),
});
type CheckedDraft = z.infer<typeof CheckedDraft>;

export async function putArtifact(
  { now, missingEvents }: PutDeps,
  tx: Transaction,
  { kind, body: schema, lifecycle }: ArtifactKind,
  given: ArtifactDraft,
): Promise<PutResult> {
  const draft = parse(CheckedDraft, given, kind);
  const { id, project, status, origin, sensitivity, provenance, parents, uses } = draft;
  parse(z.object({ status: z.enum(Object.keys(lifecycle)) }), { status }, kind);
  const { digest, ...content } = sealContent(parse(schema, given.body, `${kind} body`));
  const capabilities = [...new Set(draft.capabilities)].sort();

  const latest = await lockHead(tx, kind, draft);
  const newest = await selectNewest(tx, id).executeTakeFirst();
  if (newest?.status === REDACTED) {
    throw artifactFault("artifact_conflict", `${id} has been redacted. Use a new id.`);
  }
  // If this draft is a repeat, its first attempt made the version that it names, or else the newest.
  const stored = /^\d/.test(draft.version ?? "")
    ? await selectNewest(tx, id).where("v.version", "=", `${draft.version}`).executeTakeFirst()
    : newest;
  if (stored?.fingerprint === content.fingerprint) {
    const artifact = toArtifact(stored);
    if (hasSameLabels(artifact, { ...draft, capabilities }))
      return { outcome: "unchanged", artifact };
  }
  if (draft.ifLatest !== undefined && draft.ifLatest !== (newest?.version ?? null)) {
    throw artifactFault(
      "artifact_version_stale",
      `${id} changed after you read it. Read it again.`,
    );
  }
  const version = chooseNextVersion(id, latest, draft.version);

  const [uncited] = (await missingEvents?.(tx, project, provenance.events ?? [])) ?? [];
  if (uncited !== undefined) {
    const message = `provenance names ${uncited}, which is no event of this project.`;
    throw artifactFault("cited_event_not_found", message);
  }
  const holder = formatVersionKey({ id, version });
  await hold(
    tx,
    [...parents, ...uses].map((artifact) => ({ holder, project, artifact })),
  );

  const links = JSON.stringify({ provenance, parents, uses, capabilities });
  const fixed = {
    id,
    version,
    project,
    kind,
    origin,
    sensitivity,
    created_at: now(),
    links,
    digest,
  };
  const row = { ...fixed, status, hash: hashVersion(fixed) };

  const tables = tx.tables<Tables>();
  await tables.insertInto("artifact_versions").values(row).execute();
  await tables
    .insertInto("artifact_bodies")
    .values({ id, version, ...content })
    .execute();
  await executeInSlices(capabilities, (slice) =>
    tables
      .insertInto("artifact_capabilities")
      .values(slice.map((capability) => ({ id, version, capability }))),
  );
  await tables.updateTable("artifacts").set({ latest: version }).where("id", "=", id).execute();
  return { outcome: "created", artifact: toArtifact({ ...row, body: content.body }) };
}

/** Makes other writers of this artifact wait, and returns the highest version it has ever had. */
async function lockHead(tx: Transaction, kind: string, { id, project }: CheckedDraft) {
  const head = await tx
    .tables<Tables>()
    .insertInto("artifacts")
    .values({ id, project, kind })
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ id }))
    .returningAll()
    .executeTakeFirstOrThrow();
  if (head.project === project && head.kind === kind) return head.latest;
  const message = `${id} is taken by an artifact of another kind or project. Use a new id.`;
  throw artifactFault("artifact_conflict", message);
}

const selectNewest = (tx: Transaction, id: string) =>
  selectVersions(tx).where("v.id", "=", id).orderBy("seq", "desc").limit(1);

function hasSameLabels(stored: Artifact, draft: CheckedDraft): boolean {
  const labels = ({ origin, sensitivity, parents, uses, capabilities }: Artifact | CheckedDraft) =>
    JSON.stringify([origin, sensitivity, parents, uses, capabilities]);
  return labels(stored) === labels(draft);
}
