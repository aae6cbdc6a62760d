import { realpath } from "node:fs/promises";
import { dirname } from "node:path";
import {
  Fault,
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
import type { ReadContext } from "../deps.js";
import { listIndexedProjects } from "../indexing/find.js";
import { chooseClientFileProject, EXCLUDED } from "./choose-destination.js";
import { createClientFileFinder } from "./client-files.js";
import { retireRemoved } from "./commit-documents.js";
import { commitPlan } from "./commit-plan.js";
import { importDocument } from "./document.js";
import { type FoundFile, findFiles } from "./find-files.js";
import { createFolderProjects, type ImportFolders } from "./folder-projects.js";
import { followLog, type LogProgress } from "./follow-log.js";
import type { ImportContext, RecordFormat } from "./format.js";
import { readTail } from "./formats/claude-code-transcript.js";
import { CLIENT_FORMATS } from "./formats/known-formats.js";
import { createImportLease, hasRedactionSince } from "./import-lease.js";
import { createPlan } from "./plan.js";
import { parseLine, readRecords } from "./read-records.js";
import { recognise } from "./recognise.js";
import { createSessionCollector } from "./sessions/session-collector.js";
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
  /** With `isHeard`: calls that no hook has journaled are taken from the transcript. */
  readonly recordsCalls?: boolean;
}

/**
 * Reads and checks all of the input before it stores any, so an error on the last line of the last
 * file leaves nothing behind. Then it stores in short transactions.
 */
export async function importPath(
  reading: ReadContext,
  importer: Importer,
  request: ImportRequest,
): Promise<ImportCounts> {
  const project = request.project ?? resolveDefaultProject(reading.caller);
  requireScope(reading.caller, project, request.sensitivity);
  // Exclusion depends on where each file is, and not on where the command was typed.
  const from = { ...reading, caller: { ...reading.caller, workplace: undefined } };

  let tally = createTally(importer.onProgress);
  for (let isTrial = true; ; isTrial = false) {
    const plan = createPlan(importer.signal);
    const takesCalls = !importer.isHeard || importer.recordsCalls;
    const sessions = takesCalls ? createSessionCollector(reading.projects) : undefined;
    try {
      const folders = createFolderProjects(from, importer, {
        named: request.project,
        project,
        isTrial,
      });
      const checked = await checkPath(
        { ...from, plan, tally, project, sessions },
        importer,
        request,
        folders,
      );
      // Repositories are recorded only once the input is known to be good. If one then gets another
      // project than it was tried with, such as the second of two with one name, the input is read again.
      if (!(await folders.record())) tally = createTally(importer.onProgress);
      else {
        await sessions?.plan(checked.context);
        await storeChecked(checked);
        if (!checked.progress?.hasMore) return tally.counts();
      }
    } finally {
      plan.close();
      sessions?.close();
    }
  }
}

/** An import whose input has been read, with what is left to do once its plan is stored. */
interface CheckedImport {
  readonly context: ImportContext;
  readonly realPath: string;
  readonly hasClientFiles: boolean;
  readonly progress?: LogProgress;
}

async function checkPath(
  from: ReadContext & Pick<ImportContext, "plan" | "tally" | "project" | "sessions">,
  { formats, isHeard, signal }: Importer,
  { path, project: named, ...options }: ImportRequest,
  folders: ImportFolders,
): Promise<CheckedImport> {
  const { plan, tally } = from;
  const { workplaceOf, findFolderProject } = folders;
  const context: ImportContext = {
    ...from,
    ...options,
    isHeard,
    isProjectNamed: named !== undefined,
    workplaceOf,
    findFolderProject,
  };

  // A hook hands over one transcript, and has named its project.
  const findClientFile = isHeard ? undefined : createClientFileFinder();
  let progress: LogProgress | undefined;
  let hasClientFiles = false;
  for await (const file of findFiles(path, tally.skip)) {
    await plan.yieldTurn();
    if (workplaceOf(dirname(file.realPath)).excluded) {
      tally.skip(EXCLUDED);
      continue;
    }
    const clientFile = await findClientFile?.(file);
    // Whoever names one loose transcript wants it here, unless its repository is known.
    if (file.named && !clientFile) folders.fallBackToOwnProject();
    hasClientFiles ||= clientFile !== undefined;
    progress = await checkFile({ ...context, clientFile }, file, { formats, signal });
  }
  return { context, realPath: await realpath(path), hasClientFiles, progress };
}

async function storeChecked({ context, realPath, hasClientFiles, progress }: CheckedImport) {
  const { tally, isHeard } = context;
  const began = context.now();
  // What a hook hands over has only just been said, so no redaction waits for it.
  const lease = createImportLease(context);
  const storing = { ...context, onStep: isHeard ? undefined : lease.renew };
  try {
    await commitPlan(storing);
    const mayHoldFiles = hasClientFiles ? await listIndexedProjects(context) : [context.project];
    for (const project of mayHoldFiles) await retireRemoved(storing, project, realPath);
    await progress?.save();
  } catch (error) {
    const advice = "Part of the import may be stored. Run it again to store the rest.";
    throw lease.isTaken && error instanceof Fault
      ? error.reworded(`${error.message} ${advice}`)
      : error;
  } finally {
    await lease.release();
  }
  if (lease.isTaken && (await hasRedactionSince(context, tally.counts().projects, began + 1)))
    tally.warn(
      "A redaction ran during this import, and missed what was stored after it. Repeat it.",
    );
}

async function checkFile(
  context: ImportContext,
  file: FoundFile,
  { formats, signal }: Importer,
): Promise<LogProgress | undefined> {
  const { clientFile, tally, isProjectNamed } = context;
  const skip = (reason: string) => void tally.skip(reason);
  const isUnwanted = clientFile?.kind === "working" && !(file.named && isProjectNamed);
  // Tool output may be in any format, and is not to be taken for an export or a transcript.
  if (isUnwanted && !/\.jsonl(\.gz|\.zst)?$/i.test(file.path)) return skip(WORKING_FILE);

  const isFollowed = context.isHeard && file.named && !file.countRecord;
  const found = await recognise(file, formats).catch(async (error) =>
    isFollowed && (await endsMidLine(file.path)) ? STILL_WRITTEN : Promise.reject(error),
  );
  if (found.kind === "skipped") return skip(found.reason);
  // A client's transcript names the folder of each message itself.
  const isTranscript = found.kind === "records" && CLIENT_FORMATS.includes(found.format);
  if (isUnwanted && !isTranscript) return skip(WORKING_FILE);
  const destination = isTranscript ? context : await chooseClientFileProject(context);
  if ("skipped" in destination) return skip(destination.skipped);

  const to = { ...context, project: destination.project };
  if (found.kind === "document") return void (await importDocument(to, file));
  const skipLine = (place: string) => {
    tally.skip("unreadable line");
    tally.warn(`${place}: this line is not whole. If it was still being written, import it again.`);
  };
  const onBroken = found.format.isLog && skipLine;
  if (isFollowed && onBroken && found.layout === "lines")
    return followLog(to, file, found.format, onBroken);
  await found.format.import(to, readRecords(file, found.layout, { signal, onBroken }));
  return undefined;
}

const STILL_WRITTEN = { kind: "skipped", reason: "still being written" } as const;

async function endsMidLine(path: string): Promise<boolean> {
  const last = `${(await readTail(path, 1024 * 1024)).split("\n").at(-1)}`;
  return last.trim() !== "" && !parseLine(last);
}
