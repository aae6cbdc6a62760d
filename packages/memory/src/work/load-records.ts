import { isWithinCeiling, servesCustomer } from "@keelson/core-contracts";
import { queryAllEvents } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { draftNotes, type LabelledNote, readNote } from "./draft-notes.js";
import { WorkNoted } from "./note.js";
import { foldNotes, settleAcrossRecords, type WorkRecord } from "./record.js";
import { listRecentRuns } from "./save-notes.js";

/** Which records to read. A record is read if one of its turns is in the period. */
export interface RecordRange {
  readonly projects: readonly string[];
  readonly since?: number;
  /** Later turns are left out, as if they had not happened yet. */
  readonly before?: number;
  /** How many turns to read at a time. */
  readonly pageSize: number;
}

const types = [WorkNoted.type];

/** Yields the records that the caller may read, newest first, a page at a time. A customer reads none. */
export async function* readRecordPages(
  from: ReadContext,
  { projects, since, before, pageSize }: RecordRange,
): AsyncGenerator<WorkRecord[]> {
  const { journal, reader, caller } = from;
  if (servesCustomer(caller)) return;
  const isPast = ({ time }: LabelledNote) => time < (before ?? Infinity);
  const cursors = new Map<string, string | undefined>(projects.map((one) => [one, undefined]));
  const passed = new Set<string>();
  let notes = (await draftUnsavedNotes(from, projects)).filter(isPast);

  for (; cursors.size > 0; notes = []) {
    for (const [project, cursor] of cursors) {
      const query = {
        project,
        types,
        since,
        before,
        cursor,
        limit: pageSize,
        order: "newest",
      } as const;
      const page = await journal.query(reader, caller.grant, query);
      notes.push(...page.items.flatMap((event) => readNote(event) ?? []));
      if (page.cursor) cursors.set(project, page.cursor);
      else cursors.delete(project);
    }
    const conversations = new Map<string, LabelledNote[]>();
    for (const [run, own] of groupByRun(notes)) {
      if (passed.has(run)) continue;
      passed.add(run);
      const earlier = own.some((note) => note.from === 1) ? [] : await readRunNotes(from, run);
      const whole = new Map([...own, ...earlier.filter(isPast)].map((note) => [note.from, note]));
      const name = own[0]?.conversation ?? run;
      conversations.set(name, [...(conversations.get(name) ?? []), ...whole.values()]);
    }
    const records = [...conversations.values()]
      .flatMap((own) => foldNotes(own) ?? [])
      .filter(({ end }) => end >= (since ?? -Infinity))
      .sort((a, b) => b.end - a.end);
    settleAcrossRecords(records);
    if (records.length > 0) yield records;
  }
}

/** Reads the record of one run, if it has one that the caller may read. */
export async function readRecord(from: ReadContext, run: string): Promise<WorkRecord | undefined> {
  const { journal, reader, caller } = from;
  if (servesCustomer(caller)) return undefined;
  const { items } = await journal.query(reader, caller.grant, { stream: run, limit: 1 });
  if (items.length === 0) return undefined;
  return foldNotes([...(await readRunNotes(from, run)), ...(await draftReadable(from, run))]);
}

function groupByRun(notes: readonly LabelledNote[]) {
  const groups = new Map<string, LabelledNote[]>();
  for (const note of notes) {
    const own = groups.get(note.run) ?? [];
    groups.set(note.run, own);
    own.push(note);
  }
  return groups;
}

async function readRunNotes({ journal, reader, caller }: ReadContext, stream: string) {
  const notes: LabelledNote[] = [];
  for await (const event of queryAllEvents(journal, reader, caller.grant, { stream, types })) {
    const note = readNote(event);
    if (note) notes.push(note);
  }
  return notes;
}

/** A turn that is under way, or was interrupted, has no note yet. */
async function draftUnsavedNotes(from: ReadContext, projects: readonly string[]) {
  const notes: LabelledNote[] = [];
  for (const project of projects)
    for (const run of await listRecentRuns(from, project))
      notes.push(...(await draftReadable(from, run)));
  return notes;
}

const draftReadable = async (from: ReadContext, run: string) =>
  (await draftNotes(from, run)).filter(({ sensitivity }) =>
    isWithinCeiling(from.caller.grant.sensitivity, sensitivity),
  );

/** Whether any of these projects has a note, or a run that could have one. */
export async function hasWork(from: ReadContext, projects: readonly string[]): Promise<boolean> {
  const { journal, reader, caller } = from;
  for (const project of servesCustomer(caller) ? [] : projects) {
    const query = { project, types, limit: 1 };
    if ((await journal.query(reader, caller.grant, query)).items.length > 0) return true;
    if ((await listRecentRuns(from, project)).length > 0) return true;
  }
  return false;
}
