import type { PastRun } from "@keelson/runs";
import { listPastRuns, readPastRun } from "@keelson/runs";
import { findLeadingWorkflow } from "@keelson/workflows";

/** A past run, as learning reads it. */
export interface StudiedRun extends Omit<PastRun, "state"> {
  /** For a run that a workflow led, so that no model chose a call: its name, and its steps if a model planned them. */
  readonly workflow?: { readonly name: string; readonly plan?: readonly string[] };
}

const toStudiedRun = ({ state, ...run }: PastRun): StudiedRun => ({
  ...run,
  workflow: findLeadingWorkflow(state),
});

export async function readStudiedRun(...given: Parameters<typeof readPastRun>) {
  const run = await readPastRun(...given);
  return run && toStudiedRun(run);
}

export async function* listStudiedRuns(...given: Parameters<typeof listPastRuns>) {
  for await (const run of listPastRuns(...given)) yield toStudiedRun(run);
}
