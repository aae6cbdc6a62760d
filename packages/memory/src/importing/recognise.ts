import { basename } from "node:path";
import { coreFault, Fault, getErrorCode } from "@keelson/core-contracts";
import { SESSION_NAME } from "./claude-code-folders.js";
import { COMPRESSED_NAME } from "./decompress.js";
import type { FoundFile } from "./find-files.js";
import type { JsonRecord, RecordFormat } from "./format.js";
import {
  createNotAnObjectFault,
  detectLayout,
  type JsonLayout,
  readRecords,
} from "./read-records.js";

const DOCUMENT_NAME = /\.(md|markdown|mdx|txt|text)$/i;
const LINES_NAME = /\.(jsonl|ndjson)$/i;
const JSON_NAME = /\.(json|jsonl|ndjson)$/i;
const DATABASE_NAME = /\.(db|sqlite3?)$/i;
/** A client's transcript can open with a run of its own bookkeeping. */
const RECORDS_TRIED = 50;

export type RecognisedFile =
  | { readonly kind: "document" }
  | { readonly kind: "records"; readonly format: RecordFormat; readonly layout: JsonLayout }
  | { readonly kind: "skipped"; readonly reason: string };

const UNKNOWN = { kind: "skipped", reason: "not a known format" } as const;

/**
 * Recognises a file by its content. Its name only decides whether a file in a folder is opened, and
 * what is expected of it.
 */
export async function recognise(
  file: FoundFile,
  formats: readonly RecordFormat[],
): Promise<RecognisedFile> {
  const { path, named } = file;
  const unpacked = path.replace(COMPRESSED_NAME, "");
  const [isDocument, isJson] = [DOCUMENT_NAME.test(unpacked), JSON_NAME.test(unpacked)];
  if (!named && !isDocument && !isJson) return UNKNOWN;
  // Folders are full of other programs' JSON, with comments and all.
  const isStray =
    !named && !isDocument && !LINES_NAME.test(unpacked) && !/conversations[^/\\]*$/i.test(path);

  try {
    const layout = await detectLayout(file);
    if (!layout) return isJson ? await requireBlankFile(file) : { kind: "document" };

    const { format, first } = await detectFormat(file, layout, formats);
    if (format?.standalone && !named)
      return { kind: "skipped", reason: "must be imported by name" };
    if (format) return { kind: "records", format, layout };
    if (isDocument) return { kind: "document" };
    if (!first) return { kind: "skipped", reason: "empty" };
    if (!named) return UNKNOWN;
    const known = formats.map(({ description }) => description).join("; ");
    throw coreFault(
      "invalid_input",
      `${first.place}: this is none of the known formats: ${known}.`,
    );
  } catch (error) {
    // Reading it as a document will say what else is wrong with it.
    if (error instanceof Fault && isDocument) return { kind: "document" };
    if (isStray && error instanceof Fault) return UNKNOWN;
    // One session that a crash has damaged must not keep all the others out.
    if (!named && error instanceof Fault && isSessionName(basename(unpacked)))
      return { kind: "skipped", reason: error.message.replace(/\.$/, "") };
    if (DATABASE_NAME.test(path) && isNotText(error)) throw createDatabaseFault(path);
    throw error;
  }
}

const isSessionName = (name: string) => SESSION_NAME.test(name) || /^(rollout|agent)-/.test(name);

const isNotText = (error: unknown) =>
  error instanceof Fault && getErrorCode(error.cause) === "ERR_ENCODING_INVALID_ENCODED_DATA";

/** The usual advice, to save it as UTF-8, would ruin a backup. */
const createDatabaseFault = (path: string) =>
  coreFault(
    "file_unusable",
    `${path} is a database, which cannot be imported. To restore a backup, stop Keelson, and put it in the home folder as keelson.db, in place of keelson.db*.`,
  );

async function detectFormat(file: FoundFile, layout: JsonLayout, formats: readonly RecordFormat[]) {
  let first: JsonRecord | undefined;
  let tried = 0;
  for await (const record of readRecords(file, layout)) {
    first ??= record;
    const format = formats.find((candidate) => candidate.recognises(record.value));
    if (format || ++tried === RECORDS_TRIED) return { format, first };
  }
  return { format: undefined, first };
}

/**
 * Skips a blank file. For any other, throws a fault that names its first line that is not blank.
 */
async function requireBlankFile(file: FoundFile): Promise<RecognisedFile> {
  for await (const { place } of readRecords(file, "lines")) throw createNotAnObjectFault(place);
  return { kind: "skipped", reason: "empty" };
}
