import { readFile, realpath, stat } from "node:fs/promises";
import { bodyOf, REDACTED } from "@keelson/artifact-store";
import {
  coreFault,
  createTextDecoder,
  FULL_GRANT,
  fileFault,
  requireScope,
  stableId,
} from "@keelson/core-contracts";
import type { MemoryDeps } from "../deps.js";
import { SourceKind } from "../model/kinds.js";
import { writeArtifact } from "../writing/write.js";
import type { ImportContext } from "./format.js";

const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;

/** A document is known by its real path. Imported again after a change, it replaces its passages. */
export async function importDocument(
  deps: MemoryDeps,
  { tx, caller, project, sensitivity, tally }: ImportContext,
  { path, ref }: { path: string; ref: string },
): Promise<void> {
  const { text, realPath } = await readDocument(path).catch((error) => {
    throw fileFault(path, error);
  });
  const id = stableId("src", project, realPath);
  const earlier = await deps.artifacts.get(tx, FULL_GRANT, id);
  if (earlier) requireScope(caller, project, earlier.sensitivity);

  if (earlier?.status === REDACTED) return tally.skip("redacted earlier");
  if (!earlier && text.trim() === "") return tally.skip("empty");
  if (bodyOf(SourceKind, earlier)?.text === text && earlier?.sensitivity === sensitivity) {
    return tally.count("unchanged", "documents", project);
  }

  await writeArtifact(deps, tx, caller, SourceKind, {
    id,
    project,
    body: { text, ref, endUser: caller.onBehalfOf?.endUser },
    status: "active",
    origin: "external",
    sensitivity,
    ifLatest: earlier?.version ?? null,
  });
  if (earlier) await deps.artifacts.setStatus(tx, SourceKind, earlier, "superseded");
  tally.count("imported", "documents", project);
}

async function readDocument(path: string) {
  if ((await stat(path)).size > MAX_DOCUMENT_BYTES) {
    throw coreFault(
      "input_too_large",
      `${path} is over 5 MiB, the limit for a document. Split it up.`,
    );
  }
  const text = createTextDecoder().decode(await readFile(path));
  if (text.includes("\0")) {
    throw coreFault("file_unusable", `${path} is not UTF-8 text. Save it as UTF-8.`);
  }
  return { text: text.replace(/\r\n?/g, "\n"), realPath: await realpath(path) };
}
