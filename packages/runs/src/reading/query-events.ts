import type { Scope } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { EventQuery, Journal, JournalEvent } from "@keelson/event-store";
import type { RunState } from "./run-state.js";
import { applyEvent, foldRun, readToolStep } from "./run-state.js";

/** Yields every event that matches a query, reading each page only when it is reached. */
export async function* queryAllEvents(
  journal: Pick<Journal, "query">,
  reader: Reader,
  scope: Scope,
  query: Omit<EventQuery, "cursor">,
): AsyncGenerator<JournalEvent> {
  let cursor: string | undefined;
  do {
    const page = await journal.query(reader, scope, { limit: 1000, ...query, cursor });
    yield* page.items;
    cursor = page.cursor ?? undefined;
  } while (cursor);
}

/** The tool calls among the events of any number of runs, in the order of their first events in the list. */
export function listToolSteps(events: readonly JournalEvent[]) {
  const states = new Map<string, RunState>();
  for (const event of events.toSorted((a, b) => a.version - b.version)) {
    const state = states.get(event.stream) ?? foldRun();
    states.set(event.stream, state);
    applyEvent(state, event);
  }
  const steps = new Map(
    events.map(({ id, stream }) => [states.get(stream)?.stepsByEvent.get(id), stream] as const),
  );
  return [...steps].flatMap(([step, run]) => {
    const tool = step && readToolStep(step);
    return tool
      ? {
          run,
          call: tool.call,
          result: step.finished?.outcome === "done" ? tool.result : undefined,
        }
      : [];
  });
}
