import {
  type Caller,
  coreFault,
  parseJsonObject,
  requireScope,
  type Sensitivity,
} from "@keelson/core-contracts";
import type { MemoryDeps } from "../deps.js";
import { importDocument } from "./document.js";
import { type FoundFile, findFiles } from "./find-files.js";
import type { ImportContext, RecordFormat } from "./format.js";
import { notAnObject, readJsonLines, readLines } from "./read-lines.js";
import { createTally, type ImportCounts } from "./tally.js";

export interface ImportRequest {
  readonly path: string;
  readonly project: string;
  readonly sensitivity: Sensitivity;
  readonly signal?: AbortSignal;
}

const DOCUMENT_NAME = /\.(md|markdown|mdx|txt|text)$/i;
const LINES_NAME = /\.(jsonl|ndjson)$/i;
const JSON_NAME = /\.json$/i;

/** One transaction, so a mistake on the last line of the last file leaves nothing behind. */
export async function importPath(
  deps: MemoryDeps,
  formats: readonly RecordFormat[],
  caller: Caller,
  { path, project, sensitivity, signal }: ImportRequest,
): Promise<ImportCounts> {
  requireScope(caller, project, sensitivity);
  const tally = createTally();
  await deps.database.transaction(async (tx) => {
    const context: ImportContext = { tx, caller, project, sensitivity, tally };
    for await (const file of findFiles(path, tally.skip)) {
      signal?.throwIfAborted();
      const format = await recognise(file, formats);
      if (format === "document") await importDocument(deps, context, file);
      else if ("skipped" in format) tally.skip(format.skipped);
      else await format.import(context, readJsonLines(file.path, signal));
    }
  });
  return tally.counts();
}

/** The first line decides. A name only says which files of a folder to open, and what to expect. */
async function recognise(
  { path, named }: FoundFile,
  formats: readonly RecordFormat[],
): Promise<RecordFormat | "document" | { skipped: string }> {
  const unknown = { skipped: "not a known format" };
  if (!named && ![DOCUMENT_NAME, LINES_NAME].some((name) => name.test(path))) return unknown;

  const first = await firstLineOf(path);
  const record = first && parseJsonObject(first.text);
  const format = record && formats.find((candidate) => candidate.recognises(record));
  if (format) return format.standalone && !named ? { skipped: "must be imported by name" } : format;

  if (!first || DOCUMENT_NAME.test(path)) return "document";
  if (record && !named) return unknown;
  if (record) {
    const known = formats.map(({ description }) => description).join(", or ");
    throw coreFault("invalid_input", `${first.place}: the line must be ${known}.`);
  }
  const meantAsJson = LINES_NAME.test(path) || JSON_NAME.test(path) || /^\s*\{/.test(first.text);
  if (meantAsJson) throw notAnObject(first.place);
  return "document";
}

async function firstLineOf(path: string) {
  for await (const line of readLines(path)) return line;
  return undefined;
}
