import { coreFault, getErrorMessage, parse, sealContent } from "@keelson/core-contracts";
import { cleanForStorage } from "@keelson/safety";
import { splitPassages } from "../indexing/passages.js";
import { type SourceBody, SourceKind } from "../model/kinds.js";
import { requireStorable } from "../writing/write.js";
import { findSourceByName } from "./commit-documents.js";
import { type FoundFile, readText } from "./find-files.js";
import type { ImportContext } from "./format.js";

export const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;

/**
 * Imports a document, identified by its real path. Importing it again after a change replaces its
 * passages.
 */
export async function importDocument(to: ImportContext, file: FoundFile): Promise<void> {
  const { ref, realPath, archive } = file;
  // One unreadable file in a folder is skipped, so that the rest are still imported.
  const text = await readDocument(file).catch((error) =>
    file.named ? Promise.reject(error) : to.tally.skip(getErrorMessage(error).replace(/\.$/, "")),
  );
  if (typeof text !== "string") return;
  // Each passage is an entry in the index, and costs what a record does.
  if (file.countRecord) for (const _ of splitPassages(text)) file.countRecord();
  await importSource(to, realPath, { text, ref, path: archive ? undefined : realPath });
}

/** Plans a text under a name that it keeps from one import to the next. `commitDocuments` stores it. */
export async function importSource(to: ImportContext, name: string, given: SourceBody) {
  const { caller, project, sensitivity, plan } = to;
  await plan.yieldTurn();
  to.tally.countRead("documents");
  requireStorable(caller, to);
  const endUser = caller.onBehalfOf?.endUser;
  const { value: body } = await cleanForStorage({ ...given, endUser });
  const document = {
    name,
    project,
    sensitivity,
    endUser,
    body,
    passages: splitPassages(body.text).length,
  };
  // Both throw now what storing it would throw.
  sealContent(parse(SourceKind.body, body, "source body"));
  await findSourceByName(to, document);
  await plan.documents.add(document);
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
