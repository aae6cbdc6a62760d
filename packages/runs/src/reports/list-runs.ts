import type { Caller } from "@keelson/core-contracts";
import { cutText, requireScope, toIso } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { z } from "zod";
import { RunStarted } from "../events.js";
import { UserMessage } from "../message-events.js";
import type { RunStores } from "../run.js";

export const RunList = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      time: z.iso.datetime(),
      model: z.string().optional(),
      entrance: z.string().optional().describe("For a client's own run, how it reached Keelson."),
      conversation: z.string().optional().describe("Its id in that client."),
      endUser: z.string().optional(),
      workflow: z.string().optional(),
      schedule: z.string().optional(),
      task: z.string().optional().describe("Its first 200 characters."),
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
  { database, journal }: RunStores,
  caller: Caller,
  query: RunQuery,
): Promise<RunList> {
  requireScope(caller, query.project);
  const starts = { ...query, types: [RunStarted.type], order: "newest" } as const;
  const { items, cursor } = await journal.query(database, caller.grant, starts);
  const runs: RunList["runs"] = [];
  for (const event of items) {
    const first = { stream: event.stream, types: [UserMessage.type], limit: 1 };
    const [asked] = (await journal.query(database, caller.grant, first)).items;
    const started = payloadOf(RunStarted, event);
    const said = started?.workflow ? undefined : payloadOf(UserMessage, asked);
    const task = said && cutText(said.text, 200);
    runs.push({ id: event.stream, time: toIso(event.time), task, ...started });
  }
  return { runs, cursor };
}
