import type { ArtifactRef, Sensitivity } from "@keelson/core-contracts";
import { FULL_GRANT, highestSensitivity } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal, JournalEvent } from "@keelson/event-store";
import { payloadOf } from "@keelson/event-store";
import { OutcomeReported, RunFinished, RunStarted } from "../events.js";
import { queryAllEvents } from "./query-events.js";
import type { RunState } from "./run-state.js";
import { foldRun, readRunState } from "./run-state.js";
import type { RunTurn } from "./turns.js";
import { listTurns } from "./turns.js";

/** How a run turned out, from someone who may verify that. */
export interface VerifiedOutcome {
  readonly isSuccess: boolean;
  /** The event that says so, with its author, origin and time. */
  readonly event: Pick<JournalEvent, "id" | "actor" | "origin" | "time">;
  /** Undefined for an imported recording. */
  readonly verifier?: string;
  readonly evidence?: string;
}

/** A run as something to learn from, whichever entrance it came by. */
export interface PastRun {
  readonly id: string;
  readonly project: string;
  readonly actor: string;
  readonly endUser?: string;
  readonly isRecording: boolean;
  /** A client's own run has ended only once its outcome is reported. */
  readonly hasEnded: boolean;
  readonly time: number;
  readonly sensitivity: Sensitivity;
  readonly skills: readonly (ArtifactRef & { readonly name: string })[];
  /** `turns` stops at this outcome, which says nothing of later turns. */
  readonly outcome?: VerifiedOutcome;
  readonly turns: readonly RunTurn[];
  /** The state that this was read from, up to the outcome. */
  readonly state: RunState;
}

/** Reads a run, whatever its sensitivity. Undefined if its start is erased, or the id is not a run's. */
export async function readPastRun(
  journal: Journal,
  reader: Reader,
  id: string,
): Promise<PastRun | undefined> {
  const whole = await readRunState(journal, reader, id);
  const { events: all, started } = whole;
  const [first] = all;
  if (!first || !started) return undefined;

  const end = all.findLastIndex(readVerifiedOutcome);
  const state = end === -1 || end === all.length - 1 ? whole : foldRun(all.slice(0, end + 1));
  return {
    id,
    project: first.project,
    actor: first.actor,
    time: first.time,
    endUser: started.endUser,
    isRecording: started.ref !== undefined,
    hasEnded: all.some(({ type }) => ENDINGS.includes(type)),
    sensitivity: highestSensitivity(
      "internal",
      ...new Set(state.events.map((one) => one.sensitivity)),
    ),
    skills: [
      ...new Map(state.skills.map(({ name, skill }) => [skill.id, { name, ...skill }])).values(),
    ],
    outcome: readVerifiedOutcome(all[end]),
    turns: listTurns(state),
    state,
  };
}

function readVerifiedOutcome(event: JournalEvent | undefined): VerifiedOutcome | undefined {
  const [report, finished] = [payloadOf(OutcomeReported, event), payloadOf(RunFinished, event)];
  if (event && report?.verified)
    return { ...report, isSuccess: report.outcome === "success", event };
  if (event && finished?.isVouchedFor) return { isSuccess: !!finished.reportedSuccess, event };
  return undefined;
}

const ENDINGS = [OutcomeReported.type, RunFinished.type];

/** A project's runs, the latest first by when they started, or by when they ended or were reported on. */
export async function* listPastRuns(
  journal: Journal,
  reader: Reader,
  { by, ...filter }: { project: string; by: "started" | "ended"; since?: number },
): AsyncGenerator<PastRun> {
  const types = by === "started" ? [RunStarted.type] : ENDINGS;
  const query = { ...filter, types, order: "newest", limit: 100 } as const;
  const read = new Set<string>();
  for await (const { stream } of queryAllEvents(journal, reader, FULL_GRANT, query)) {
    const run = !read.has(stream) && (await readPastRun(journal, reader, stream));
    read.add(stream);
    if (run) yield run;
  }
}
