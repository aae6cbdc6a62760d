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
import { insertRows } from "@keelson/database";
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
  writtenAt: z.int().optional(),
  parents: z.array(ArtifactRef).default([]),
  uses: z.array(ArtifactRef).default([]),
  capabilities: z.array(Id).default([]),
});
type CheckedDraft = z.infer<typeof CheckedDraft>;

/** Validates a draft, and seals its body. */
function prepareDraft({ kind, body: schema, lifecycle }: ArtifactKind, given: ArtifactDraft) {
  const draft = parse(CheckedDraft, given, kind);
  // Building a schema is slow, so that is left until it has an error to word.
  if (!Object.hasOwn(lifecycle, draft.status))
    parse(z.object({ status: z.enum(Object.keys(lifecycle)) }), draft, kind);
  draft.capabilities = [...new Set(draft.capabilities)].sort();
  return { draft, content: sealContent(parse(schema, given.body, `${kind} body`)) };
}

export async function putArtifact(
  deps: PutDeps,
  tx: Transaction,
  declared: ArtifactKind,
  given: ArtifactDraft,
): Promise<PutResult> {
  const { draft, content } = prepareDraft(declared, given);
  const [{ id }, { kind }] = [draft, declared];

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
    if (hasSameLabels(artifact, draft)) return { outcome: "unchanged", artifact };
  }
  if (draft.ifLatest !== undefined && draft.ifLatest !== (newest?.version ?? null)) {
    throw artifactFault(
      "artifact_version_stale",
      `${id} changed after you read it. Read it again.`,
    );
  }
  const version = chooseNextVersion(id, latest, draft.version);

  const [artifact] = await insertVersions(deps, tx, kind, [{ draft, content, version }]);
  const heads = tx.tables<Tables>().updateTable("artifacts");
  await heads.set({ latest: version }).where("id", "=", id).execute();
  return { outcome: "created", artifact: artifact as Artifact };
}

export async function createArtifacts(
  deps: PutDeps,
  tx: Transaction,
  declared: ArtifactKind,
  drafts: readonly ArtifactDraft[],
): Promise<Artifact[]> {
  const { kind } = declared;
  const versions = drafts.map((given) => {
    const { draft, content } = prepareDraft(declared, given);
    return { draft, content, version: chooseNextVersion(draft.id, null, draft.version) };
  });
  const created = await insertRows<{ id: string }>(
    tx,
    "artifacts",
    versions.map(({ draft: { id, project }, version }) => ({ id, project, kind, latest: version })),
    "on conflict (id) do nothing returning id",
  );
  const free = new Set(created.map(({ id }) => id));
  const taken = drafts.find(({ id }) => !free.delete(id));
  if (taken) throw artifactFault("artifact_conflict", `${taken.id} is taken. Use a new id.`);
  return insertVersions(deps, tx, kind, versions);
}

async function insertVersions(
  { now, missingEvents }: PutDeps,
  tx: Transaction,
  kind: string,
  versions: readonly (ReturnType<typeof prepareDraft> & { version: string })[],
): Promise<Artifact[]> {
  for (const { draft } of versions) {
    const { events = [] } = draft.provenance;
    const [uncited] =
      (events.length > 0 && (await missingEvents?.(tx, draft.project, events))) || [];
    if (uncited === undefined) continue;
    const message = `provenance names ${uncited}, which is no event of this project.`;
    throw artifactFault("cited_event_not_found", message);
  }
  await hold(
    tx,
    versions.flatMap(({ draft: { id, project, parents, uses }, version }) => {
      const holder = formatVersionKey({ id, version });
      return [...parents, ...uses].map((artifact) => ({ holder, project, artifact }));
    }),
  );

  const rows = versions.map(({ draft, version, content: { digest, salt, fingerprint, body } }) => {
    const { id, project, status, origin, sensitivity, provenance, parents, uses } = draft;
    const links = JSON.stringify({ provenance, parents, uses, capabilities: draft.capabilities });
    const fixed = {
      id,
      version,
      project,
      kind,
      origin,
      sensitivity,
      created_at: draft.writtenAt ?? now(),
      links,
      digest,
    };
    return {
      version: { status, hash: hashVersion(fixed), ...fixed },
      body: { id, version, salt, fingerprint, body },
      capabilities: draft.capabilities.map((capability) => ({ id, version, capability })),
    };
  });
  await insertRows(
    tx,
    "artifact_versions",
    rows.map(({ version }) => version),
  );
  await insertRows(
    tx,
    "artifact_bodies",
    rows.map(({ body }) => body),
  );
  await insertRows(
    tx,
    "artifact_capabilities",
    rows.flatMap(({ capabilities }) => capabilities),
  );
  return rows.map(({ version, body: { body } }) => toArtifact({ body, ...version }));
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
