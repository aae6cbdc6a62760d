import type { Caller } from "@keelson/core-contracts";
import { isWithinCeiling } from "@keelson/core-contracts";
import { addTokenCounts, TokenCounts } from "@keelson/inference";
import { Admission, explainVerdict, Verdict } from "@keelson/safety";
import { z } from "zod";
import { ModelAnswered, OutcomeReported, RunStarted, RunStatus } from "../events.js";
import { createNotFoundFault } from "../reading/require-run.js";
import type { RunState, StepRecord } from "../reading/run-state.js";
import { applyEvent, foldRun, listModelUses, readToolStep } from "../reading/run-state.js";
import { listTurns } from "../reading/turns.js";
import type { RunStores } from "../run.js";
import { joinResultTexts } from "../step-kinds.js";

const CallReport = z.object({
  tool: z.string(),
  arguments: z.string().describe("As the model wrote them."),
  outcome: z
    .enum(["done", "failed", "refused", "not_run", "unknown"])
    .describe("It is unknown if the call was started and no result was journaled."),
  verdict: Verdict.optional(),
  explanation: z.string().optional(),
  admission: Admission.optional(),
  result: z.string().optional().describe("What the model was told."),
  hold: z.string().optional().describe("The id under which it, or its result, was held."),
  observed: z.boolean().optional().describe("The verdict was only recorded."),
  reused: z.boolean().optional().describe("An earlier call's result stood in for it."),
});
export type CallReport = z.infer<typeof CallReport>;

/** A run, as the journal tells it. */
export const RunReport = z.object({
  id: z.string(),
  project: z.string(),
  status: z
    .enum([
      ...RunStatus.options,
      "unfinished",
      "waiting",
      "paused",
      "mediated",
      "redacted",
      "withheld",
    ])
    .describe("A mediated run is a client's own, and has no end."),
  error: z.string().optional(),
  model: z.string().optional(),
  endUser: z.string().optional(),
  task: z.string().optional(),

  calls: z.array(CallReport),
  answer: z.string().optional(),
  skills: z.array(z.string()).optional().describe("Those that it loaded, as NAME@VERSION."),
  macros: z
    .array(z.string())
    .optional()
    .describe("For each turn that a macro took in the model's place, its name."),
  compactions: z.int().optional().describe("How often its conversation was compacted."),
  report: OutcomeReported.payload
    .optional()
    .describe("The last verified report of its outcome, or else the last claim."),
  requests: z
    .array(
      ModelAnswered.payload.pick({ model: true, outcome: true, plan: true, route: true }).strip(),
    )
    .describe("Those through the gateway: how each was planned, and how it ended."),
  routes: z.array(z.string()).describe("Those that answered for the model."),
  usage: TokenCounts,
  events: z.int().describe("How many events the account was made from."),
});
export type RunReport = z.infer<typeof RunReport>;

/** Reports on a run, up to its first event that is too sensitive for the caller. `state` is the report's source. */
export async function readRunReport(
  { database, journal }: RunStores,
  caller: Caller,
  id: string,
): Promise<{ report: RunReport; state: RunState }> {
  // Read past the ceiling only to tell a run that is withheld from one that never ended.
  const scope = { ...caller.grant, sensitivity: "secret" } as const;
  const state = foldRun();
  let isWithheld = false;
  for await (const event of journal.readStream(database, scope, id)) {
    isWithheld = !isWithinCeiling(caller.grant.sensitivity, event.sensitivity);
    if (isWithheld) break;
    applyEvent(state, event);
  }
  const { events, entries, started, finished, requests, reports } = state;
  if (events[0]?.type !== RunStarted.type)
    throw await createNotFoundFault(journal, database, caller, id);

  const turns = listTurns(state);
  const uses = listModelUses(state);
  const skills = new Set(state.skills.map(({ name, skill }) => `${name}@${skill.version}`));
  const macros = entries.flatMap((entry) => (entry.kind === "macro" ? entry.macro.name : []));
  const lastReply = entries.findLast(
    (entry) => entry.kind === "message" && entry.role === "assistant",
  );
  const hasAnswered = finished?.status === "completed" || started?.entrance;
  const whileOpen = started?.entrance ? "mediated" : "unfinished";

  const report: RunReport = {
    id,
    project: events[0].project,
    status: finished?.status ?? (isWithheld ? "withheld" : started ? whileOpen : "redacted"),
    error: finished?.error,
    model: started?.model ?? requests.at(-1)?.model,
    endUser: started?.endUser,
    task: turns.find(({ kind }) => kind === "user")?.text,
    calls: [...state.steps.values()].flatMap((step) => toCallReport(step) ?? []),
    answer: hasAnswered && lastReply?.kind === "message" ? lastReply.message.text : undefined,
    ...(skills.size > 0 && { skills: [...skills] }),
    ...(macros.length > 0 && { macros }),
    compactions: state.compactions || undefined,
    report: reports.findLast(({ verified }) => verified) ?? reports.at(-1),
    requests: requests.map(({ model, outcome, plan, route }) => ({ model, outcome, plan, route })),
    routes: [...new Set(uses.flatMap(({ route }) => route ?? []))],
    usage: addTokenCounts(uses.map(({ usage }) => usage)),
    events: events.length,
  };
  return { report, state };
}

function toCallReport(step: StepRecord): CallReport | undefined {
  const { call, result } = readToolStep(step) ?? {};
  if (!call) return undefined;
  const { judged, admitted, finished, isCommitted } = step;
  const ending = finished?.outcome === "done" && result?.isError ? "failed" : finished?.outcome;
  return {
    tool: call.name,
    arguments: call.arguments,
    outcome: ending ?? (isCommitted ? "unknown" : "not_run"),
    verdict: judged?.verdict,
    explanation: judged && explainVerdict(judged.verdict),
    observed: judged?.observed,
    hold: admitted?.handle ?? judged?.hold,
    admission: admitted?.admission,
    reused: admitted?.reused,
    result: result && joinResultTexts(result),
  };
}
