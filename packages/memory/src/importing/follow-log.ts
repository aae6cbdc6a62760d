import { type FileHandle, open } from "node:fs/promises";
import { createTextDecoder, deriveId, getErrorCode, toFileFault } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { FoundFile } from "./find-files.js";
import type { FollowedLog, ImportContext, JsonRecord, RecordFormat } from "./format.js";
import { createTooLongFault, MAX_RECORD_LENGTH, parseLine } from "./read-records.js";
import type { ImportTables } from "./tables.js";

/** Points at a line, with nothing of its text. */
interface LineMark {
  readonly start: number;
  readonly number: number;
  /** The line's own id, by which a file that has been rewritten is noticed. */
  readonly id: string;
}

interface Cursor {
  /** The last line that was read and has an id. */
  last?: LineMark;
  /** The lines that later ones depend on, by the key that their format gave. */
  readonly kept: Map<string, LineMark>;
}

/** The file as it was when a cursor was saved. */
interface FileState {
  readonly inode: number;
  readonly size: number;
  readonly changedAt: number;
}

/** How far a transcript has been planned. */
export interface LogProgress {
  /** There are more new lines, for another round. */
  readonly hasMore: boolean;
  /** Saves the cursor. Call it once the plan is stored. */
  save(): Promise<void>;
}

/** Claude Code deletes a transcript after 30 days. One that lasts longer is read once more. */
const KEPT_MS = 31 * 24 * 3_600_000;
/** A hook that runs out of time on a very long transcript keeps the rounds that it finished. */
const ROUND_BYTES = 16 * 1024 * 1024;
const SAVE_WAIT_MS = 200;
const CHUNK_BYTES = 64 * 1024;

/**
 * Plans what is new in a client's transcript. Two hooks at once may both read the same lines, and
 * then the first to store a message wins, and either cursor is right.
 */
export async function followLog(
  to: ImportContext,
  { path, realPath }: FoundFile,
  format: RecordFormat,
  onBroken: (place: string) => void,
): Promise<LogProgress | undefined> {
  const { entityId, onBehalfOf } = to.caller;
  const id = deriveId("cur", realPath, to.project, entityId, onBehalfOf?.endUser ?? "");
  const rows = to.reader.tables<ImportTables>().selectFrom("transcript_cursors").select("position");
  const saved = (await rows.where("id", "=", id).executeTakeFirst())?.position;

  const file = await open(path).catch((error) => Promise.reject(toFileFault(path, error)));
  let position: string;
  let hasMore: boolean;
  try {
    const { ino: inode, size, mtimeMs: changedAt } = await file.stat();
    const state = { inode, size, changedAt };
    const cursor: Cursor = (await resumeCursor(file, state, saved)) ?? { kept: new Map() };
    const { log, records, isCut } = readFromCursor(file, cursor, {
      path,
      onBroken,
      pause: to.plan.yieldTurn,
    });
    await format.import({ ...to, log }, records);
    position = JSON.stringify({ ...state, last: cursor.last, kept: [...cursor.kept] });
    hasMore = isCut();
  } finally {
    await file.close();
  }

  if (position === saved) return undefined;
  async function writeCursor(tx: Transaction) {
    const [tables, row] = [tx.tables<ImportTables>(), { position, saved_at: to.now() }];
    await tables
      .insertInto("transcript_cursors")
      .values({ id, ...row })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
      .execute();
    if (saved === undefined)
      await tables
        .deleteFrom("transcript_cursors")
        .where("saved_at", "<", row.saved_at - KEPT_MS)
        .execute();
  }
  return {
    hasMore,
    // The last cursor only saves the next hook some reading, which is not worth waiting for.
    save: () =>
      to.database
        .transaction(writeCursor, hasMore ? {} : { waitMs: SAVE_WAIT_MS })
        .catch((error) =>
          !hasMore && getErrorCode(error) === "database_busy" ? undefined : Promise.reject(error),
        ),
  };
}

/** Gives the saved cursor, unless the file has changed in any way but by growing. */
async function resumeCursor(file: FileHandle, now: FileState, saved: string | undefined) {
  if (saved === undefined) return undefined;
  const { last, kept, ...then }: FileState & { last?: LineMark; kept: [string, LineMark][] } =
    JSON.parse(saved);
  const isUntouched = now.size === then.size && now.changedAt === then.changedAt;
  if (now.inode !== then.inode || (now.size <= then.size && !isUntouched)) return undefined;

  const cursor: Cursor = { last, kept: new Map(kept) };
  for (const mark of [...listKeptLines(cursor), ...(last ? [last] : [])]) {
    const value = await readMarked(file, mark);
    if (!value || readLineId(value) !== mark.id) return undefined;
  }
  return cursor;
}

/** Gives the kept lines again, and then those after the cursor, which it moves along. */
function readFromCursor(
  file: FileHandle,
  cursor: Cursor,
  {
    path,
    onBroken,
    pause,
  }: { path: string; onBroken(place: string): void; pause(): Promise<void> },
) {
  let current: LineMark | undefined;
  let isCut = false;
  const log: FollowedLog = {
    get isReplaying() {
      return current === undefined;
    },
    keepLine(key = `${current?.start}`) {
      if (!current) return;
      cursor.kept.set(key, current);
      cursor.last = current;
    },
    dropLine: (key) => void (current && cursor.kept.delete(key)),
    isKept: (key) => cursor.kept.has(key),
  };

  async function* readRecords(): AsyncGenerator<JsonRecord> {
    for (const mark of listKeptLines(cursor))
      yield { place: `${path}:${mark.number}`, value: (await readMarked(file, mark)) ?? {} };

    const { last } = cursor;
    let number = (last?.number ?? 1) - 1;
    for await (const { start, bytes, isEnded } of readLines(file, last?.start ?? 0)) {
      const place = `${path}:${++number}`;
      if (start === last?.start) continue;
      await pause();
      if (!bytes) throw createTooLongFault(place);
      const value = decodeLine(bytes);
      // The last line may still be being written, and is read again next time.
      if (!value && isEnded && bytes.toString().trim() !== "") onBroken(place);
      if (!value) continue;
      current = { start, number, id: readLineId(value) };
      if (current.id) cursor.last = current;
      yield { place, value };
      isCut = cursor.last === current && start - (last?.start ?? 0) > ROUND_BYTES;
      if (isCut) return;
    }
  }
  return { log, records: readRecords(), isCut: () => isCut };
}

const listKeptLines = ({ kept }: Cursor) =>
  [...new Map([...kept.values()].map((mark) => [mark.start, mark])).values()].sort(
    (a, b) => a.start - b.start,
  );

function readLineId(value: object): string {
  const { uuid, id, ordinal } = value as { uuid?: unknown; id?: unknown; ordinal?: unknown };
  const own = uuid ?? id ?? ordinal;
  return typeof own === "string" || typeof own === "number" ? `${own}`.slice(0, 200) : "";
}

async function readMarked(file: FileHandle, { start }: LineMark): Promise<object | undefined> {
  for await (const { bytes } of readLines(file, start)) return bytes && decodeLine(bytes);
  return undefined;
}

function decodeLine(bytes: Buffer): object | undefined {
  try {
    return parseLine(createTextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** A file's lines from a byte onwards. It stops at a line that is too long, which has no `bytes`. */
async function* readLines(
  file: FileHandle,
  from: number,
): AsyncGenerator<{ start: number; bytes?: Buffer; isEnded: boolean }> {
  let pieces: Buffer[] = [];
  for (let [start, at] = [from, from]; ; ) {
    if (at - start > MAX_RECORD_LENGTH * 3) return yield { start, isEnded: false };
    const { buffer, bytesRead } = await file.read(
      Buffer.allocUnsafe(CHUNK_BYTES),
      0,
      CHUNK_BYTES,
      at,
    );
    if (bytesRead === 0) return yield { start, bytes: Buffer.concat(pieces), isEnded: false };

    let rest = buffer.subarray(0, bytesRead);
    at += bytesRead;
    for (let end = rest.indexOf("\n"); end !== -1; end = rest.indexOf("\n")) {
      yield { start, bytes: Buffer.concat([...pieces, rest.subarray(0, end)]), isEnded: true };
      [pieces, rest] = [[], rest.subarray(end + 1)];
      start = at - rest.length;
    }
    pieces.push(rest);
  }
}
