import { dirname } from "node:path";
import {
  Name,
  type OperationContext,
  Path,
  ProjectName,
  requireScope,
  resolveDefaultProject,
  Sensitivity,
  type Workplace,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { WriteContext } from "../deps.js";
import { importDocument, retireRemoved } from "./document.js";
import { findFiles } from "./find-files.js";
import type { ImportContext, RecordFormat } from "./format.js";
import { readRecords } from "./read-records.js";
import { recognise } from "./recognise.js";
import { createTally, type ImportCounts } from "./tally.js";

export const ImportRequest = z.strictObject({
  path: Path.describe(
    "A file, a folder or a zip archive. Formats are recognised from the content.",
  ),
  project: ProjectName.optional().describe(
    "For whatever names none of its own. By default, the git repository that you work in.",
  ),
  sensitivity: Sensitivity.default("internal").describe("Who may recall it."),
  senders: z
    .array(Name)
    .optional()
    .describe("For Telegram: the id or @name of a sender to let in."),
  asEndUsers: z
    .boolean()
    .optional()
    .describe("For mem0: keep each user_id's memories to that end user."),
  overRedactions: z
    .boolean()
    .optional()
    .describe("Take documents as they are now, though they were redacted before."),
});
export type ImportRequest = z.output<typeof ImportRequest>;

export interface Importer extends Partial<Pick<OperationContext, "signal" | "onProgress">> {
  readonly formats: readonly RecordFormat[];
  readonly workplaceOf?: (folder: string) => Workplace;
  readonly isHeard?: boolean;
}

/**
 * Imports in one transaction, so an error on the last line of the last file leaves nothing behind.
 */
export async function importPath(
  to: WriteContext,
  { formats, workplaceOf, isHeard, signal, onProgress }: Importer,
  { path, project: named, ...options }: ImportRequest,
): Promise<ImportCounts> {
  const project = named ?? resolveDefaultProject(to.caller);
  requireScope(to.caller, project, options.sensitivity);
  const tally = createTally(onProgress);
  const context: ImportContext = {
    ...to,
    ...options,
    project,
    tally,
    isHeard,
    // Exclusion depends on where each file is, and not on where the command was typed.
    caller: { ...to.caller, workplace: undefined },
    workplaceOf: memoise((folder) => {
      const found = workplaceOf?.(folder);
      return { excluded: false, ...found, project: named ?? found?.project };
    }),
  };

  for await (const file of findFiles(path, tally.skip)) {
    signal?.throwIfAborted();
    if (context.workplaceOf(dirname(file.realPath)).excluded) {
      tally.skip("in an excluded repository");
      continue;
    }
    const found = await recognise(file, formats);
    if (found.kind === "document") await importDocument(context, file);
    else if (found.kind === "skipped") tally.skip(found.reason);
    else {
      const onBroken = found.format.isLog && (() => tally.skip("unreadable line"));
      await found.format.import(context, readRecords(file, found.layout, { signal, onBroken }));
    }
  }
  await retireRemoved(context, path);
  return tally.counts();
}

function memoise(find: (folder: string) => Workplace) {
  const known = new Map<string, Workplace>();
  return (folder: string) => {
    const workplace = known.get(folder) ?? find(folder);
    known.set(folder, workplace);
    return workplace;
  };
}
