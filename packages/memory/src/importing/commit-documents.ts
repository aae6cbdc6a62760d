import { existsSync } from "node:fs";
import { REDACTED } from "@keelson/artifact-store";
import { deriveId, FULL_GRANT, requireScope } from "@keelson/core-contracts";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { buildSourceEntries, listPassageTexts } from "../indexing/entries.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import type { SourceBody } from "../model/kinds.js";
import { loadRecords, type StoredSource, toStoredArtifact } from "../model/records.js";
import { keepMasks } from "../redacting/keep-masks.js";
import { BLOCK } from "../redacting/phrases.js";
import { putSource, putSourceStatus, writeSourceStatus } from "../writing/write.js";
import { type CommitContext, createImportSteps } from "./import-steps.js";
import { createPassageIndexer, isLong, type PassageIndexer } from "./index-passages.js";
import type { PlannedDocument } from "./plan.js";

type SourceStores = ReadContext & Pick<CommitContext, "overRedactions">;

/** What importing a document comes to. With neither `body` nor `skipped`, it is stored as it is. */
interface Change {
  readonly id: string;
  readonly earlier?: StoredSource;
  readonly body?: SourceBody;
  readonly skipped?: string;
}

const isWrite = ({ body, skipped, earlier }: Change) =>
  !skipped && (body !== undefined || earlier?.status === "stale");

/** Storing a document costs about as much as indexing ten passages. */
const weigh = ({ passages }: PlannedDocument) => 10 + passages;

/** Stores the plan's documents: short ones several at a time, and a long one in several steps. */
export async function commitDocuments(context: CommitContext): Promise<void> {
  const { documents } = context.plan;
  const steps = createImportSteps(context, { minSize: 48, maxSize: 500 });
  const indexer = createPassageIndexer(context);
  const batch: PlannedDocument[] = [];
  let weight = 0;

  async function flush() {
    const short = batch.splice(0);
    if (short.length === 0) return;
    const index = context.index.analyseAhead(short.flatMap(({ body }) => listPassageTexts(body)));
    await steps.write(weight, async (to) => {
      await lockProjects(
        to,
        short.map(({ project }) => project),
      );
      const stored = new Map<string, StoredSource>();
      for (const document of short) {
        const source = await storeDocument(context, to, document);
        if (source) stored.set(source.id, source);
      }
      await index.replace(
        to.tx,
        [...stored.keys()],
        [...stored.values()].flatMap((one) => buildSourceEntries(one)),
      );
    });
    weight = 0;
  }

  while (!documents.isEmpty) {
    const [document] = documents.peek(1, weigh) as [PlannedDocument];
    documents.advance(1);
    await context.plan.yieldTurn();
    if (weight + weigh(document) > steps.size || batch.some(({ name }) => name === document.name))
      await flush();
    const change = await planChange(context, document);
    if (change.skipped) context.tally.skip(change.skipped);
    else if (isLong(document.passages) || isLong(countPassages(change.earlier)))
      await commitLong(context, indexer, document, change);
    else if (!isWrite(change)) context.tally.count("unchanged", "documents", document.project);
    else {
      batch.push(document);
      weight += weigh(document);
    }
  }
  await flush();
}

const countPassages = (source?: StoredSource) =>
  source?.status === "active" ? listPassageTexts(source.body).length : 0;

/** The old passages leave the index before the new text is stored, so that none is recalled under its old labels. */
async function commitLong(
  context: CommitContext,
  indexer: PassageIndexer,
  document: PlannedDocument,
  change: Change,
) {
  if (!isWrite(change) && change.earlier) {
    const wasInterrupted = await indexer.finish(change.earlier);
    return context.tally.count(
      wasInterrupted ? "imported" : "unchanged",
      "documents",
      document.project,
    );
  }
  if (change.earlier) await indexer.trim(change.earlier);
  const source = await indexer.begin(document.project, (to) =>
    storeDocument(context, to, document),
  );
  // If another writer came first, the document that it left may have been trimmed.
  const current = source ?? (await planChange(context, document)).earlier;
  if (current) await indexer.finish(current);
}

/** Stores and counts a document, and returns it if it has changed. The caller indexes it. */
async function storeDocument(
  { tally, overRedactions }: CommitContext,
  to: WriteContext,
  document: PlannedDocument,
) {
  const { project, sensitivity } = document;
  const change = await planChange({ ...to, overRedactions }, document);
  const { id, earlier, body, skipped } = change;
  if (skipped) tally.skip(skipped);
  else tally.count(isWrite(change) ? "imported" : "unchanged", "documents", project);

  if (body) return putSource(to, { id, project, origin: "external", sensitivity, body }, earlier);
  return earlier && isWrite(change) ? putSourceStatus(to, earlier, "active") : undefined;
}

async function planChange(from: SourceStores, document: PlannedDocument): Promise<Change> {
  const { body: given, sensitivity } = document;
  const { id, artifact } = await findSourceByName(from, document);
  if (artifact?.status === "forgotten") return { id, skipped: "forgotten earlier" };
  if (!artifact && given.text.trim() === "") return { id, skipped: "empty" };

  const earlier = toStoredArtifact(artifact) as StoredSource | undefined;
  const isGuarded = artifact && !from.overRedactions && (await hasRedactedVersion(from, id));
  const text = isGuarded ? earlier && keepMasks(earlier.body.text, given.text) : given.text;
  if (text === undefined) {
    const skipped = `${given.ref ?? "a note"} may still hold what was redacted. Once it does not, use --over-redactions`;
    return { id, earlier, skipped };
  }
  if (earlier?.body.text === text && earlier.sensitivity === sensitivity) return { id, earlier };
  return { id, earlier, body: { ...(earlier?.body ?? given), text, endUser: given.endUser } };
}

/**
 * Throws if what is stored under the name is closed to the caller. A redacted id is never written to
 * again, so importing over a redaction uses the name's next id.
 */
export async function findSourceByName(
  { artifacts, reader, caller, overRedactions }: SourceStores,
  { project, name, endUser = "" }: PlannedDocument,
) {
  const at = async (turn: number) => {
    const id = deriveId("src", project, name, endUser, `${turn}`);
    return { id, artifact: await artifacts.get(reader, FULL_GRANT, id) };
  };
  let found = await at(0);
  for (let turn = 1; found.artifact?.status === REDACTED; turn += 1) {
    const next = await at(turn);
    if (!next.artifact && !overRedactions) break;
    found = next;
  }
  if (found.artifact) requireScope(caller, project, found.artifact.sensitivity);
  return found;
}

async function hasRedactedVersion(
  { artifacts, reader }: ReadContext,
  id: string,
): Promise<boolean> {
  const erased = await artifacts.query(reader, FULL_GRANT, {
    ids: [id],
    statuses: [REDACTED],
    limit: 1,
  });
  return erased.items.length > 0;
}

/** Stops recalling the documents of a folder whose files have been moved or deleted. */
export async function retireRemoved(context: CommitContext, project: string, folder: string) {
  const facets = [[facet.inFolder(folder)], [facet.status("active")]];
  const steps = createImportSteps(context, { minSize: 1, maxSize: 1 });
  const indexer = createPassageIndexer(context);
  const findGone = async (from: ReadContext, id: string) => {
    const source = (await loadRecords(from, [id])).get(id);
    if (source?.kind !== "source" || source.status !== "active") return undefined;
    const { path = "" } = source.body;
    return path.includes(BLOCK) || existsSync(path) ? undefined : source;
  };

  for (const { id } of (await browse(context, { project, facets })).items) {
    await context.plan.yieldTurn();
    const gone = await findGone(context, id);
    if (!gone) continue;
    if (isLong(countPassages(gone))) await indexer.trim(gone);
    const source = await steps.write(1, async (to) => {
      await lockProjects(to, [project]);
      const current = await findGone(to, id);
      if (current) await writeSourceStatus(to, current, "stale", "Its file is gone.");
      return current;
    });
    if (source) context.tally.count("removed", "documents", project);
    else await indexer.finish(gone);
  }
}
