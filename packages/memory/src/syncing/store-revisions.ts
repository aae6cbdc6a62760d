import type { Artifact } from "@keelson/artifact-store";
import { writeInSteps } from "@keelson/database";
import { cleanForStorage } from "@keelson/safety";
import { createWriteContext, lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { refreshEntries } from "../indexing/reindex.js";
import type { MemoryBody } from "../model/kinds.js";
import { type StoredMemory, type StoredSource, toStoredArtifact } from "../model/records.js";
import { putSource, putSourceStatus, writeMemory } from "../writing/write.js";
import { convertArtifact, dropPatch, loadVersions, translateBody } from "./convert-artifacts.js";
import { isOthers } from "./read-store.js";
import { type Erasures, listErasedRevisions } from "./remove-erased.js";
import { resolveHead } from "./resolve-head.js";
import { uniteCopies } from "./revision-graph.js";
import type { Content, SharedRecord, SourceContent } from "./shared-record.js";
import { buildRow, type KnownRevision, loadRows, saveRows } from "./tables.js";

export interface MergeContext {
  readonly erasures: Erasures;
  /** Each message's shared id by its id here, and the reverse. */
  readonly sharedIds: ReadonlyMap<string, string>;
  readonly localIds: ReadonlyMap<string, string>;
}

export interface StoredArrival {
  readonly record: StoredMemory | StoredSource;
  /** The memory that a wording was displaced from, if this one was made for it. */
  readonly forkOf?: string;
}

/** Merges memories and sources into the store, each with its history, in short transactions. */
export async function storeRevisions(
  from: ReadContext,
  context: MergeContext,
  records: readonly SharedRecord[],
): Promise<StoredArrival[]> {
  const stored: StoredArrival[] = [];
  let done = 0;
  if (records.length === 0) return stored;
  async function step(to: WriteContext, batch: readonly SharedRecord[]) {
    await lockProjects(
      to,
      batch.map(({ project }) => project),
    );
    for (const record of batch) stored.push(...(await mergeRecord(to, context, record)));
  }
  await writeInSteps(
    from.database,
    async (tx, size) => {
      await step(createWriteContext(from, from.caller, tx), records.slice(done, done + size));
      done += size;
      return done < records.length;
    },
    { minSize: 1 },
  );
  return stored;
}

/** It reads the record again, since a hook or an agent may have changed it since the sync began. */
async function mergeRecord(
  to: WriteContext,
  context: MergeContext,
  arrived: SharedRecord,
): Promise<StoredArrival[]> {
  const { id } = arrived;
  const versions = (await loadVersions(to, [id])).get(id) ?? [];
  const row = (await loadRows(to.tx, [id])).get(id);
  let latest = toStoredArtifact(versions.at(-1));
  // A file cannot reach what has never travelled because it may not, nor bring back what is erased.
  const isClosed = latest
    ? isOthers(latest) || (latest.sensitivity === "secret" && !row)
    : versions.length > 0 || context.erasures.tombstones.has(id);
  if (isClosed) return [];

  const own = latest && convertArtifact(versions, row, context.sharedIds);
  const united = uniteCopies(own ? markErased(context, own.record) : arrived, [arrived]);
  const resolved = resolveHead(united, own?.record.revisions.at(-1));
  if (!resolved) return [];

  const { record, forks } = resolved;
  const known = new Map(own?.known.map((one) => [one.id, one]));
  const findVersion = (revision: string) => {
    const version = known.get(revision)?.version;
    return version && (versions.findLast(isHolding(version))?.version ?? `${version}.0`);
  };
  const before = latest;
  for (const revision of record.revisions) {
    const { after, erased, content } = revision;
    let held: Pick<KnownRevision, "version" | "status"> = known.get(revision.id) ?? {};
    const isLast = revision === record.revisions.at(-1);
    if (content && !known.has(revision.id) && (record.kind === "memory" || isLast)) {
      const body = translateBody(content.body, context.localIds, findVersion);
      latest = await writeRevision(to, record, { ...content, body } as Content, latest);
      const status = record.kind === "source" ? latest.status : undefined;
      held = { version: dropPatch(latest.version), status };
    }
    known.set(revision.id, { ...held, id: revision.id, after, erased });
  }
  if (!latest) return [];

  const kept = [...known.values()].filter(({ erased }) => !erased).map(({ version }) => version);
  const gone = [...known.values()].flatMap(({ version }) =>
    version && !kept.includes(version) ? versions.filter(isHolding(version)) : [],
  );
  await to.artifacts.eraseVersions(to.tx, gone);
  if (gone.length > 0 || record.kind === "source") await refreshEntries(to, [id]);
  const fields = { revisions: JSON.stringify([...known.values()]), reach: record.reach ?? null };
  await saveRows(
    to.tx,
    [buildRow(id, { ...fields, is_unreconciled: 1 })],
    ["revisions", "reach", "is_unreconciled"],
  );

  const stored: StoredArrival[] = latest === before ? [] : [{ record: latest }];
  for (const fork of forks)
    for (const one of await mergeRecord(to, context, fork)) stored.push({ ...one, forkOf: id });
  return stored;
}

const isHolding = (version: string) => (artifact: Artifact) =>
  dropPatch(artifact.version) === version;

function markErased({ erasures }: MergeContext, record: SharedRecord): SharedRecord {
  const ids = listErasedRevisions(erasures, record);
  const revisions = record.revisions.map((one) =>
    ids.has(one.id) ? { ...one, erased: true as const } : one,
  );
  return { ...record, revisions };
}

async function writeRevision(
  context: WriteContext,
  { id, kind, project }: SharedRecord,
  content: Content,
  latest: StoredMemory | StoredSource | undefined,
) {
  const { status, origin, sensitivity, by, at: writtenAt } = content;
  const to = { ...context, caller: { ...context.caller, entityId: by } };
  const labels = { id, project, origin, sensitivity, writtenAt };
  if (kind === "source")
    return writeSource(to, labels, content as SourceContent, latest as StoredSource);

  const [body, last] = [content.body as MemoryBody, latest as StoredMemory | undefined];
  const revision = Math.max(body.revision, (last?.body.revision ?? 0) + 1);
  return writeMemory(to, { ...labels, status, body: { ...body, revision } }, last);
}

async function writeSource(
  to: WriteContext,
  labels: Omit<Parameters<typeof putSource>[1], "body">,
  { status, body }: SourceContent,
  latest: StoredSource | undefined,
) {
  // Every other status is reached from `active`.
  const active =
    latest && latest.status !== "active" ? await putSourceStatus(to, latest, "active") : latest;
  const { value } = await cleanForStorage(body);
  const source = await putSource(
    to,
    { ...labels, body: { ...value, path: latest?.body.path } },
    active,
  );
  return status === "active" ? source : putSourceStatus(to, source, status);
}
