import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { REDACTED } from "@keelson/artifact-store";
import {
  coreFault,
  deriveId,
  FULL_GRANT,
  getErrorMessage,
  requireScope,
} from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import { lockProjects } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, toIds } from "../indexing/find.js";
import { splitPassages } from "../indexing/passages.js";
import type { SourceBody } from "../model/kinds.js";
import { loadRecords, type StoredSource, toStoredArtifact } from "../model/records.js";
import { keepMasks } from "../redacting/keep-masks.js";
import { BLOCK } from "../redacting/phrases.js";
import { requireStorable, writeSource, writeSourceStatus } from "../writing/write.js";
import { type FoundFile, readText } from "./find-files.js";
import type { ImportContext } from "./format.js";

export const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;

/**
 * Imports a document, identified by its real path. Importing it again after a change replaces its
 * passages.
 */
export async function importDocument(to: ImportContext, file: FoundFile): Promise<void> {
  const { ref, realPath, inArchive } = file;
  // One unreadable file in a folder is skipped, so that the rest are still imported.
  const text = await readDocument(file).catch((error) =>
    file.named ? Promise.reject(error) : to.tally.skip(getErrorMessage(error).replace(/\.$/, "")),
  );
  if (typeof text !== "string") return;
  // Each passage is an entry in the index, and costs what a record does.
  if (file.countRecord) for (const _ of splitPassages(text)) file.countRecord();
  await importSource(to, realPath, { text, ref, path: inArchive ? undefined : realPath });
}

/** Stores a text under a name that it keeps from one import to the next. */
export async function importSource(to: ImportContext, name: string, given: SourceBody) {
  const { caller, project, sensitivity, tally } = to;
  requireStorable(caller, to);
  await lockProjects(to, [project]);
  const { id, artifact } = await findSourceByName(to, name);
  if (artifact) requireScope(caller, project, artifact.sensitivity);
  if (artifact?.status === "forgotten") return tally.skip("forgotten earlier");

  const earlier = toStoredArtifact(artifact) as StoredSource | undefined;
  const { value: cleaned } = await cleanForStorage(given.text);
  if (!artifact && cleaned.trim() === "") return tally.skip("empty");
  const isGuarded = artifact && !to.overRedactions && (await hasRedactedVersion(to, id));
  const text = isGuarded ? earlier && keepMasks(earlier.body.text, cleaned) : cleaned;
  if (text === undefined) {
    return tally.skip(
      `${given.ref ?? "a note"} may still hold what was redacted. Once it does not, use --over-redactions`,
    );
  }

  if (earlier?.body.text !== text || earlier.sensitivity !== sensitivity) {
    const body = { ...(earlier?.body ?? given), text, endUser: caller.onBehalfOf?.endUser };
    await writeSource(to, { id, project, origin: "external", sensitivity, body }, earlier);
  } else if (earlier.status === "stale") await writeSourceStatus(to, earlier, "active");
  else return tally.count("unchanged", "documents", project);
  tally.count("imported", "documents", project);
}

/**
 * A redacted id is never written to again, so importing over a redaction uses the name's next id.
 */
async function findSourceByName(
  { artifacts, tx, caller, project, overRedactions }: ImportContext,
  name: string,
) {
  const at = async (turn: number) => {
    const id = deriveId("src", project, name, caller.onBehalfOf?.endUser ?? "", `${turn}`);
    return { id, artifact: await artifacts.get(tx, FULL_GRANT, id) };
  };
  let found = await at(0);
  for (let turn = 1; found.artifact?.status === REDACTED; turn += 1) {
    const next = await at(turn);
    if (!next.artifact && !overRedactions) break;
    found = next;
  }
  return found;
}

async function hasRedactedVersion({ artifacts, tx }: ImportContext, id: string): Promise<boolean> {
  const erased = await artifacts.query(tx, FULL_GRANT, {
    ids: [id],
    statuses: [REDACTED],
    limit: 1,
  });
  return erased.items.length > 0;
}

/** Stops recalling the documents of a folder whose files have been moved or deleted. */
export async function retireRemoved(to: ImportContext, folder: string): Promise<void> {
  const facets = [[facet.inFolder(await realpath(folder))], [facet.status("active")]];
  const { items } = await browse(to, { project: to.project, facets });
  for (const source of (await loadRecords(to, toIds(items))).values()) {
    if (source.kind !== "source") continue;
    const { path = "" } = source.body;
    if (path.includes(BLOCK) || existsSync(path)) continue;
    await writeSourceStatus(to, source, "stale", "Its file is gone.");
    to.tally.count("removed", "documents", to.project);
  }
}

async function readDocument(file: FoundFile): Promise<string> {
  let text = "";
  let bytes = 0;
  for await (const piece of readText(file)) {
    text += piece;
    bytes += Buffer.byteLength(piece);
    if (bytes <= MAX_DOCUMENT_BYTES) continue;
    const message = `${file.path} is over 5 MiB, the limit for a document. Split it up.`;
    throw coreFault("input_too_large", message);
  }
  if (text.includes("\0")) {
    throw coreFault("file_unusable", `${file.path} is not UTF-8 text. Save it as UTF-8.`);
  }
  return text.replace(/\r\n?/g, "\n");
}
