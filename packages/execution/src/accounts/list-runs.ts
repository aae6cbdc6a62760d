import { type Caller, requireScope, toIso } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { z } from "zod";
import { RunStarted } from "../events.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";

export const RunList = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      time: z.iso.datetime(),
      model: z.string().optional(),
      ref: z.string().optional().describe("The id that a recorded run came with."),
    }),
  ),
  cursor: z.string().nullable(),
});
export type RunList = z.infer<typeof RunList>;

export interface RunQuery {
  readonly project: string;
  readonly limit: number;
  readonly cursor?: string;
}

export async function listRuns(
  { database, journal }: StepRunnerDeps,
  caller: Caller,
  query: RunQuery,
): Promise<RunList> {
  requireScope(caller, query.project);
  const starts = { ...query, types: [RunStarted.type], order: "newest" } as const;
  const { items, cursor } = await journal.query(database, caller.grant, starts);
  const runs = items.map((event) => {
    return { id: event.stream, time: toIso(event.time), ...payloadOf(RunStarted, event) };
  });
  return { runs, cursor };
}
