import {
  FULL_GRANT,
  getErrorCode,
  isPermitted,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import { draft, type SealedDraft } from "@keelson/event-store";
import { findClientRun, RunStarted, StepFinished } from "@keelson/runs";
import {
  createWriteContext,
  type ReadContext,
  type WorkingTree,
  type WriteContext,
} from "../deps.js";
import { writeUnseen } from "../writing/messages.js";
import { prepareEvents } from "../writing/write.js";
import { draftNotes, mayHoldWork } from "./draft-notes.js";
import { WorkNoted } from "./note.js";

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
        identity: `work from ${note.from} in ${stream}`,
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
  for (const other of isStarting ? await listRecentRuns(from, project) : [])
    if (other !== run.id) events.push(...(await prepareNotes(from, other)));
  if (events.length === 0) return;
  await database
    .transaction((tx) => writeNotes(createWriteContext(from, caller, tx), events), {
      waitMs: WAIT_MS,
    })
    .catch((error) =>
      getErrorCode(error) === "database_busy" ? undefined : Promise.reject(error),
    );
}

/** Stores prepared notes, but none of a run that has been erased since they were drafted. */
export async function writeNotes(to: WriteContext, events: readonly SealedDraft[]) {
  await to.tx.lock("erasure");
  const erased = new Set<string>();
  for (const stream of new Set(events.map((event) => event.stream))) {
    const { items } = await to.journal.query(to.tx, FULL_GRANT, { stream, limit: 1 });
    if (!mayHoldWork(items[0])) erased.add(stream);
  }
  await writeUnseen(
    to,
    events.filter(({ stream }) => !erased.has(stream)),
  );
}
