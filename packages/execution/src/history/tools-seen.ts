import { type Caller, parseJsonObject } from "@keelson/core-contracts/internal";
import { payloadOf } from "@keelson/event-store";
import { type DraftedTool, fieldNamesIn } from "@keelson/safety/internal";
import { StepFinished, StepProposed } from "../events.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { ToolStep } from "../steps/tool-records.js";
import { eventsMatching } from "./read-events.js";

const MAX_EVENTS = 20_000;
const RESULTS_SAMPLED = 5;

/** The tools that a project's latest runs have called, with the arguments and the fields seen. */
export async function toolsSeen(
  { database, journal }: StepRunnerDeps,
  caller: Caller,
  project: string,
): Promise<DraftedTool[]> {
  const tools = new Map<string, { arguments: Set<string>; results: string[] }>();
  const results = new Map<string, string>();
  const query = {
    project,
    types: [StepProposed.type, StepFinished.type],
    order: "newest",
  } as const;

  let read = 0;
  for await (const event of eventsMatching(journal, database, caller.grant, query)) {
    if (++read > MAX_EVENTS) break;
    const [proposed, finished] = [payloadOf(StepProposed, event), payloadOf(StepFinished, event)];
    const step = `${event.stream} ${(proposed ?? finished)?.key}`;
    if (finished?.kind === ToolStep.kind && finished.outcome === "done")
      results.set(step, ToolStep.result.parse(finished.result).text);
    if (proposed?.kind !== ToolStep.kind) continue;

    const call = ToolStep.proposal.parse(proposed.proposal);
    const tool = tools.get(call.name) ?? { arguments: new Set<string>(), results: [] };
    tools.set(call.name, tool);
    for (const name of Object.keys(parseJsonObject(call.arguments) ?? {})) tool.arguments.add(name);
    if (tool.results.length < RESULTS_SAMPLED) tool.results.push(results.get(step) ?? "");
    results.delete(step);
  }
  return [...tools]
    .map(([name, tool]) => ({
      name,
      arguments: [...tool.arguments].sort(),
      fields: [...new Set(tool.results.flatMap(fieldNamesIn))],
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
