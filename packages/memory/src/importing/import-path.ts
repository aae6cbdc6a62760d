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
import { listIndexedProjects } from "../indexing/find.js";
import { chooseClientFileProject, EXCLUDED } from "./choose-destination.js";
import { createClientFileFinder } from "./client-files.js";
import { importDocument, retireRemoved } from "./document.js";
import { memoise } from "./file-tree.js";
import { type FoundFile, findFiles } from "./find-files.js";
import type { ImportContext, RecordFormat } from "./format.js";
import { CLIENT_FORMATS } from "./formats/known-formats.js";
import { readRecords } from "./read-records.js";
import { recognise } from "./recognise.js";
import { createTally, type ImportCounts } from "./tally.js";

const WORKING_FILE = "tool output or another working file of a client";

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
  const findWorkplace = memoise((folder) => workplaceOf?.(folder) ?? { excluded: false });
  let otherwise: string | undefined;
  const findProject = memoise((start) =>
    memoise(
      async (folder) =>
        named ??
        findWorkplace(folder).project ??
        (await to.projects?.findForImport(to.tx, folder, start, otherwise)) ??
        project,
    ),
  );
  const context: ImportContext = {
    ...to,
    ...options,
    project,
    tally,
    isHeard,
    // Exclusion depends on where each file is, and not on where the command was typed.
    caller: { ...to.caller, workplace: undefined },
    isProjectNamed: named !== undefined,
    workplaceOf: findWorkplace,
    findFolderProject: (folder, start) => findProject(start)(folder),
  };

  // A hook hands over one transcript, and has named its project.
  const findClientFile = isHeard ? undefined : createClientFileFinder(path);
  let hasClientFiles = false;
  for await (const file of findFiles(path, tally.skip)) {
    signal?.throwIfAborted();
    if (findWorkplace(dirname(file.realPath)).excluded) {
      tally.skip(EXCLUDED);
      continue;
    }
    const clientFile = await findClientFile?.(file);
    // Whoever names one loose transcript wants it here, unless its repository is known.
    if (file.named && !clientFile) otherwise = project;
    hasClientFiles ||= clientFile !== undefined;
    await importFile({ ...context, clientFile }, file, { formats, signal });
  }
  const mayHoldFiles = hasClientFiles ? await listIndexedProjects(to) : [project];
  for (const one of mayHoldFiles) await retireRemoved({ ...context, project: one }, path);
  return tally.counts();
}

async function importFile(context: ImportContext, file: FoundFile, { formats, signal }: Importer) {
  const { clientFile, tally, isProjectNamed } = context;
  const isUnwanted = clientFile?.kind === "working" && !(file.named && isProjectNamed);
  // Tool output may be in any format, and is not to be taken for an export or a transcript.
  if (isUnwanted && !/\.jsonl(\.gz)?$/i.test(file.path)) return tally.skip(WORKING_FILE);

  const found = await recognise(file, formats);
  if (found.kind === "skipped") return tally.skip(found.reason);
  // A client's transcript names the folder of each message itself.
  const isTranscript = found.kind === "records" && CLIENT_FORMATS.includes(found.format);
  if (isUnwanted && !isTranscript) return tally.skip(WORKING_FILE);
  const destination = isTranscript ? context : await chooseClientFileProject(context);
  if ("skipped" in destination) return tally.skip(destination.skipped);

  const to = { ...context, project: destination.project };
  if (found.kind === "document") return importDocument(to, file);
  const skipLine = (place: string) => {
    tally.skip("unreadable line");
    tally.warn(`${place}: this line is not whole. If it was still being written, import it again.`);
  };
  const onBroken = found.format.isLog && skipLine;
  await found.format.import(to, readRecords(file, found.layout, { signal, onBroken }));
}
