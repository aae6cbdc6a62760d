import { coreFault } from "@keelson/core-contracts";
import { findFiles } from "./find-files.js";
import type { JsonRecord } from "./format.js";
import { detectLayout, readRecords } from "./read-records.js";

/**
 * Streams the JSON objects of one file, which may be gzipped. `what` names them in an error, such
 * as "cases".
 */
export async function* readJsonRecords(
  path: string,
  what: string,
  signal?: AbortSignal,
): AsyncGenerator<JsonRecord> {
  for await (const file of findFiles(path, () => {})) {
    if (!file.named) throw coreFault("file_unusable", `${path} must be one file of ${what}.`);
    yield* readRecords(file, (await detectLayout(file)) ?? "lines", { signal });
  }
}
