import type { Caller } from "@keelson/core-contracts";
import { parseJsonObject } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { DraftedTool } from "@keelson/safety";
import { listResultFields } from "@keelson/safety";
import { StepFinished, StepProposed } from "../events.js";
import type { RunStores } from "../run.js";
import { listToolSteps, queryAllEvents } from "./query-events.js";

const MAX_EVENTS = 20_000;
const RESULTS_SAMPLED = 5;

/** The tools that a project's latest runs have called, with the arguments and the result fields seen. */
export async function listToolsSeen(
  { database, journal }: RunStores,
  caller: Caller,
  project: string,
): Promise<DraftedTool[]> {
  const query = {
    project,
    types: [StepProposed.type, StepFinished.type],
    order: "newest",
  } as const;
  const events: JournalEvent[] = [];
  for await (const event of queryAllEvents(journal, database, caller.grant, query))
    if (events.push(event) === MAX_EVENTS) break;

  const tools = new Map<string, { arguments: Set<string>; results: string[] }>();
  for (const { call, result } of listToolSteps(events)) {
    const tool = tools.get(call.name) ?? { arguments: new Set<string>(), results: [] };
    tools.set(call.name, tool);
    for (const name of Object.keys(parseJsonObject(call.arguments) ?? {})) tool.arguments.add(name);
    if (tool.results.length < RESULTS_SAMPLED) tool.results.push(result?.text ?? "");
  }
  return [...tools]
    .map(([name, tool]) => ({
      name,
      arguments: [...tool.arguments].sort(),
      fields: [...new Set(tool.results.flatMap(listResultFields))],
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
