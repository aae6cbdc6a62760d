import {
  FULL_GRANT,
  getErrorCode,
  isPermitted,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import { deriveEventId, draft, payloadOf, type SealedDraft } from "@keelson/event-store";
import { findClientRun, RunStarted, StepFinished } from "@keelson/runs";
import {
  createWriteContext,
  lockProjects,
  type ReadContext,
  type WorkingTree,
  type WriteContext,
} from "../deps.js";
import { deriveDraftId } from "../writing/append-cleaned.js";
import { prepareEvents, writeEvents } from "../writing/write.js";
import { draftNotes, mayHoldWork } from "./draft-notes.js";
import { WorkNoted } from "./note.js";

const toNoteIdentity = (run: string, from: number) => `work from ${from} in ${run}`;

/** Prepares the events that bring a run's notes up to date. Two processes give the same turn the same identity. */
export async function prepareNotes(
  from: ReadContext,
  run: string,
  checkout?: WorkingTree,
): Promise<SealedDraft[]> {
  const drafts = (await draftNotes(from, run, checkout)).map(
    ({ run: stream, project, time, origin, sensitivity, ...note }) =>
      draft(WorkNoted, note, {
        ...{ project, stream, time, origin, sensitivity, correlationId: stream },
        actor: from.caller.entityId,
        identity: toNoteIdentity(stream, note.from),
      }),
  );
  return prepareEvents(from, drafts);
}

const RECENT_RUNS = 3;

/** Lists the runs that hooks recorded last, which may have ended with no hook to note their last turn. */
export async function listRecentRuns({ journal, reader, caller }: ReadContext, project: string) {
  const readNewest = async (type: string, limit: number) =>
    (await journal.query(reader, caller.grant, { project, types: [type], order: "newest", limit }))
      .items;
  const starts = (await readNewest(RunStarted.type, RECENT_RUNS)).filter(mayHoldWork);
  const events = [...starts, ...(await readNewest(StepFinished.type, 1))];
  return [...new Set(events.map(({ stream }) => stream))];
}

const RUNS_CHECKED = 200;
/** A conversation's start waits for this, so it stops after the run that brings it to this many notes. */
const MAX_MISSED_NOTES = 50;

/** Prepares what no hook has noted: the last turns of recent runs, and whole runs that have no note at all. */
async function prepareMissedNotes(from: ReadContext, project: string, own: string) {
  const { journal, reader, caller } = from;
  const query = {
    project,
    types: [RunStarted.type],
    order: "newest",
    limit: RUNS_CHECKED,
  } as const;
  const starts = (await journal.query(reader, caller.grant, query)).items.filter(
    (start) => mayHoldWork(start) && payloadOf(RunStarted, start)?.entrance,
  );
  const toFirstNoteId = (run: string) => deriveEventId(project, toNoteIdentity(run, 1));
  const runs = starts.map(({ stream }) => stream);
  const noted = await journal.stored(reader, runs.map(toFirstNoteId));
  const unnoted = runs.filter((run) => !noted.has(toFirstNoteId(run)));

  const events: SealedDraft[] = [];
  for (const run of new Set([...(await listRecentRuns(from, project)), ...unnoted]))
    if (run !== own && events.length < MAX_MISSED_NOTES)
      events.push(...(await prepareNotes(from, run)));
  return events;
}

/** Where a client's conversation stands when one of its hooks runs. */
export interface HookedWork {
  readonly conversation: string;
  /** The folder that the client has moved to. */
  readonly folder: string;
  /** The conversation is starting, so those before it are brought up to date too. */
  readonly isStarting?: boolean;
}

/** A later hook writes what this one could not, and reads do without it meanwhile. */
const WAIT_MS = 200;

/** Notes what a client's conversation has done since its last note. */
export async function noteHookedWork(
  from: ReadContext,
  { conversation, folder, isStarting }: HookedWork,
) {
  const { caller, database, projects } = from;
  if (caller.onBehalfOf || !isPermitted(caller, "memory:write")) return;
  const project = resolveDefaultProject(caller);
  const { run, isStarted } = await findClientRun(from, { caller, project, conversation });
  const home = projects?.findCheckout(caller.workplace?.folder ?? folder);
  const moved = projects?.findCheckout(folder);
  const checkout = (moved?.main === home?.main ? moved : home) ?? {
    top: caller.workplace?.folder ?? folder,
  };

  const events = isStarted ? await prepareNotes(from, run.id, checkout) : [];
  if (isStarting) events.push(...(await prepareMissedNotes(from, project, run.id)));
  if (events.length === 0) return;
  await database
    .transaction((tx) => writeNotes(createWriteContext(from, caller, tx), events), {
      waitMs: WAIT_MS,
    })
    .catch((error) =>
      getErrorCode(error) === "database_busy" ? undefined : Promise.reject(error),
    );
}

/** Stores prepared notes, but none of a run that has been erased, or noted by another process, since they were drafted. */
export async function writeNotes(to: WriteContext, events: readonly SealedDraft[]) {
  const { tx, journal } = to;
  await tx.lock("erasure");
  await lockProjects(
    to,
    events.map(({ project }) => project),
  );
  for (const stream of new Set(events.map((event) => event.stream))) {
    const own = events.filter((event) => event.stream === stream);
    const [start] = (await journal.query(tx, FULL_GRANT, { stream, limit: 1 })).items;
    const stored = await journal.stored(tx, own.map(deriveDraftId));
    if (mayHoldWork(start) && stored.size === 0) await writeEvents(to, own, { areClean: true });
  }
}
