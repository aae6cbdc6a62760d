import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import { OutcomeReported, RunFinished, RunStarted } from "../events.js";
import { type PastRun, pastRunOf } from "./past-run.js";
import { eventsMatching, eventsOfRun } from "./read-events.js";

/* These read past every ceiling. What is made of a run has to take its sensitivity. */

export async function readPastRun(journal: Journal, reader: Reader, id: string) {
  return pastRunOf(await eventsOfRun(journal, reader, id));
}

const MARKS = { started: [RunStarted.type], ended: [OutcomeReported.type, RunFinished.type] };

/** A project's runs, the latest first by when they started, or by when they ended or were reported on. */
export async function* pastRuns(
  journal: Journal,
  reader: Reader,
  { by, ...filter }: { project: string; by: keyof typeof MARKS; since?: number },
): AsyncGenerator<PastRun> {
  const query = { ...filter, types: MARKS[by], order: "newest", limit: 100 } as const;
  const read = new Set<string>();
  for await (const { stream } of eventsMatching(journal, reader, FULL_GRANT, query)) {
    const run = !read.has(stream) && (await readPastRun(journal, reader, stream));
    read.add(stream);
    if (run) yield run;
  }
}
