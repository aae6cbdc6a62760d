import type { EventType } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal, JournalEvent } from "@keelson/event-store";
import {
  RunCancelled,
  RunFinished,
  RunPaused,
  RunResumed,
  RunStarted,
  runEvents,
} from "../events.js";
import { MESSAGE_EVENTS } from "../message-events.js";
import { readRunState } from "./run-state.js";

/** Redaction finds a run by its start, and its end and signals say what state it is in, so these outlast retention. */
const LASTING: readonly EventType[] = [
  RunStarted,
  RunFinished,
  RunPaused,
  RunResumed,
  RunCancelled,
];

/** The types of a run's own events that a retention rule for runs covers. Messages have rules of their own. */
export const expiringRunEvents: readonly EventType[] = runEvents.filter(
  (type) => !LASTING.includes(type) && !Object.values<EventType>(MESSAGE_EVENTS).includes(type),
);

export interface RunActivity {
  /** A client's own run has no end, so it counts as over if it has had no event since this time. */
  readonly since: number;
  /** Whether an event may still be waited on, as a recent hold may. That keeps its run open. */
  isPending(event: JournalEvent): boolean;
}

/** Which of these streams are runs that may yet go on. */
export async function findUnfinishedRuns(
  journal: Journal,
  reader: Reader,
  streams: readonly string[],
  { since, isPending }: RunActivity,
): Promise<Set<string>> {
  const unfinished = new Set<string>();
  for (const stream of streams.filter((one) => one.startsWith("run_"))) {
    const { events, started } = await readRunState(journal, reader, stream);
    // A start that was redacted no longer says whose run it was.
    const isClientRun =
      events[0]?.type === RunStarted.type && (!started || Boolean(started.entrance));
    const isOver =
      events.some(({ type }) => type === RunFinished.type) ||
      (isClientRun && events.every(({ time }) => time < since));
    if (!isOver || events.some(isPending)) unfinished.add(stream);
  }
  return unfinished;
}
