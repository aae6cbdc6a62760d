import type { Scope } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import { payloadOf } from "@keelson/event-store";
import { ResultAdmitted, StepCommitted, StepFinished } from "../events.js";
import type { RunStores } from "../run.js";
import { ToolStep } from "../step-kinds.js";
import type { RunEntry } from "./run-state.js";
import { foldRun } from "./run-state.js";

/**
 * Folds some of a run's events, without reading the rest of the run. A tool's result still has its
 * call and its admission, which are found through its cause.
 */
export async function readEntries(
  { database, journal }: RunStores,
  scope: Scope,
  events: readonly JournalEvent[],
): Promise<RunEntry[]> {
  const known = new Map(events.map((event) => [event.id, event]));
  async function addMissing(ids: readonly string[]) {
    const missing = ids.filter((id) => !known.has(id));
    const found = missing.length > 0 ? await journal.find(database, scope, missing) : [];
    for (const [id, event] of found) known.set(id, event);
  }

  const commits = events.flatMap((event) => {
    const { kind, outcome } = payloadOf(StepFinished, event) ?? {};
    return kind === ToolStep.kind && outcome === "done" ? (event.causeId ?? []) : [];
  });
  const admitted = new Set(
    events.flatMap(({ type, causeId }) => (type === ResultAdmitted.type ? causeId : [])),
  );
  for (const causeId of commits.filter((id) => !admitted.has(id))) {
    const { items } = await journal.query(database, scope, {
      causeId,
      types: [ResultAdmitted.type],
    });
    for (const event of items) known.set(event.id, event);
  }
  await addMissing(commits);
  await addMissing(
    commits.flatMap((id) => {
      const commit = known.get(id);
      return commit?.type === StepCommitted.type ? (commit.causeId ?? []) : [];
    }),
  );

  const given = new Set(events);
  const { entries } = foldRun([...known.values()].sort((a, b) => a.version - b.version));
  return entries.filter(({ event }) => given.has(event));
}
