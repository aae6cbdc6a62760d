import { type ReplayedEntry, replayRecording } from "@keelson/checkpoint";
import { type Caller, isWithinCeiling, requireScope } from "@keelson/core-contracts";
import type { RunEntry, RunStores } from "@keelson/runs";
import { listPastRuns, listResultTexts, readToolStep } from "@keelson/runs";
import {
  draftPolicy,
  parsePolicy,
  type Surroundings,
  type SurveyedStep,
  surveyRuns,
} from "@keelson/safety";

/** A draft goes by the latest runs, up to the one that passes this many events. */
const MAX_EVENTS = 50_000;

/** Drafts a policy from a project's runs, and tries it on them. Undefined if they have no tool calls. */
export async function draftFromJournal(
  stores: RunStores,
  { caller, project, signal }: { caller: Caller; project: string; signal?: AbortSignal },
  surroundings: Surroundings,
) {
  const runs = await readRecordings(stores, caller, project);
  if (runs.length === 0) return undefined;
  const text = draftPolicy(surveyRuns(runs.map((run) => run.flatMap(toSurveyedSteps))));

  const policy = parsePolicy(text, "the draft");
  let held = 0;
  for (const run of runs) {
    signal?.throwIfAborted();
    const judged = await replayRecording(run, { policy: () => policy, context: surroundings });
    held += Number(judged.some(({ verdict }) => verdict.verdict !== "allow"));
  }
  return { text, replayed: { runs: runs.length, held } };
}

async function readRecordings({ journal, database }: RunStores, caller: Caller, project: string) {
  requireScope(caller, project, "internal");
  const recordings: ReplayedEntry[][] = [];
  let events = 0;
  for await (const run of listPastRuns(journal, database, { project, by: "started" })) {
    if (!isWithinCeiling(caller.grant.sensitivity, run.sensitivity)) continue;
    const entries = run.state.entries.flatMap((entry) => toReplayedEntries(entry, run.isRecording));
    if (!entries.some(({ kind }) => kind === "call")) continue;
    recordings.push(entries);
    events += run.state.events.length;
    if (events > MAX_EVENTS) break;
  }
  return recordings;
}

function toReplayedEntries(entry: RunEntry, isRecording: boolean): ReplayedEntry[] {
  if (entry.kind === "message") {
    const { role, message, event } = entry;
    // All of an imported run is stored as external, though its user's words counted when it ran.
    const origin = isRecording ? undefined : event.origin;
    return [{ kind: "message", role, content: message.text, origin }];
  }
  if (entry.kind !== "proposal" && entry.kind !== "result") return [];
  const { call, result } = readToolStep(entry.step) ?? {};
  if (!call) return [];
  if (entry.kind === "proposal") return [{ kind: "call", call }];
  if (!result || entry.step.finished?.outcome !== "done") return [];
  const { isError } = result;
  return listResultTexts(result).map((content) => ({ kind: "result", call, content, isError }));
}

function toSurveyedSteps(entry: ReplayedEntry): SurveyedStep[] {
  if (entry.kind === "message") return [];
  return [entry.kind === "call" ? entry : { ...entry, text: String(entry.content) }];
}
