import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal, JournalEvent } from "@keelson/event-store";
import { OutcomeReported, RunFinished, RunStarted } from "../events.js";
import { type PastRun, pastRunOf } from "./past-run.js";

/* These read past every ceiling. What is made of a run has to take its sensitivity. */

export async function readPastRun(journal: Journal, reader: Reader, id: string) {
  const events: JournalEvent[] = [];
  for await (const event of journal.readStream(reader, FULL_GRANT, id)) events.push(event);
  return pastRunOf(events);
}

const MARKS = { started: [RunStarted.type], ended: [OutcomeReported.type, RunFinished.type] };

/** A project's runs, the latest first by when they started, or by when they ended or were reported on. */
export async function* pastRuns(
  journal: Journal,
  reader: Reader,
  { by, ...filter }: { project: string; by: keyof typeof MARKS; since?: number },
): AsyncGenerator<PastRun> {
  const query = { ...filter, types: MARKS[by], order: "newest" } as const;
  const read = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await journal.query(reader, FULL_GRANT, { ...query, cursor });
    cursor = page.cursor ?? undefined;
    for (const { stream } of page.items) {
      const run = !read.has(stream) && (await readPastRun(journal, reader, stream));
      read.add(stream);
      if (run) yield run;
    }
  } while (cursor);
}
