import {
  buildTextSchema,
  type Caller,
  Instant,
  isPermitted,
  ProjectField,
  requireScope,
  TimeZone,
} from "@keelson/core-contracts";
import type { ChatEngine } from "@keelson/inference";
import { z } from "zod";
import type { HistoryDeps } from "../deps.js";
import { planByRules } from "../planning/by-rules.js";
import { listEventKinds } from "../planning/kinds.js";
import type { Answer, AnswerTier, AskContext, AskLimits, TierAnswer } from "./ask-context.js";
import { answerFromEvents } from "./from-events.js";
import { answerFromRecall, answerFromState } from "./from-memory.js";
import { answerFromModel } from "./from-model.js";
import { answerFromContext, answerFromResearch, type ResearchPort } from "./from-text.js";
import { answerFromWork } from "./from-work.js";

export const AskRequest = z.strictObject({
  question: buildTextSchema(2000).describe("In plain words."),
  project: ProjectField,
  context: z.string().max(100_000).optional().describe("Text at hand, to look in first."),
  only: z.enum(["local", "events"]).optional().describe("Go no further than this."),
  now: Instant.optional().describe("The ISO time it is asked at."),
  timeZone: TimeZone.optional().describe("The user's."),
});
export type AskRequest = z.output<typeof AskRequest>;

/** What `ask` takes from its host: limits, retention rules, a model and a research tool. Each is optional. */
export interface AskPorts {
  readonly limits?: Partial<AskLimits>;
  readonly retention?: AskContext["retention"];
  /** Gives the model for one question, subject to the caller's budgets. */
  readonly getModel?: (caller: Caller, project: string) => ChatEngine | undefined;
  readonly research?: ResearchPort;
}

/** A local tier and the function that looks there. An undefined tier is inferred from the answer's citations. */
type LocalStep = [AnswerTier | undefined, () => Promise<TierAnswer | undefined> | false];

/**
 * Answers a question from the cheapest source that can: the context, memory and events, then
 * research, then the model alone.
 */
export async function ask(
  deps: HistoryDeps,
  ports: AskPorts,
  caller: Caller,
  given: AskRequest,
  signal?: AbortSignal,
): Promise<Answer> {
  const { question, project, timeZone, only, context = "", now = deps.now() } = given;
  requireScope(caller, project);
  const trace: Answer["trace"] = [];
  const asking: AskContext = {
    caller,
    question,
    project,
    now,
    timeZone,
    signal,
    model: ports.getModel?.(caller, project),
    retention: ports.retention ?? [],
    limits: {
      recordsPerCall: ports.limits?.recordsPerCall ?? 50,
      recordsPerQuestion: ports.limits?.recordsPerQuestion ?? 1000,
    },
    note(stage, note) {
      if (!trace.some((line) => line.note === note)) trace.push({ stage, note });
    },
  };
  const answered = (route: Answer["route"], tier: AnswerTier, found: TierAnswer): Answer => {
    const { claims, partial = false } = found;
    const lines = claims.map(({ text }) => text);
    if (partial) lines.push("This is partial: more records match than were read.");
    return { answer: lines.join("\n"), route, tier, claims, partial, trace };
  };

  const usesMemory = only !== "events" && isPermitted(caller, "memory:read");
  if (!usesMemory && !only) asking.note("recall", "This key may not read memory.");
  const kinds = await listEventKinds(deps, asking);
  const understood = { kinds, ...(await planByRules(asking, kinds)) };
  // Events come first for a question about the past, because no memory can say how many there were
  // or which is the latest.
  const eventsFirst = understood.isAboutThePast && kinds.length > 0;
  const events: LocalStep = [
    "history",
    () => answerFromEvents(deps, asking, understood, only === "events"),
  ];
  const recall: LocalStep = [
    undefined,
    () => usesMemory && answerFromRecall(deps, asking, !(eventsFirst && understood.asksQuantity)),
  ];
  const work = usesMemory ? await answerFromWork(deps, asking) : {};
  // What was left open is both the open loops and what the last conversations did not finish.
  const addWork = (state?: TierAnswer) =>
    state && { ...state, claims: [...state.claims, ...(work.found?.claims ?? [])] };
  const local: LocalStep[] = [
    ["context", () => only !== "events" && answerFromContext(asking, context)],
    ["state", () => usesMemory && answerFromState(deps, asking).then(addWork)],
    ["history", async () => work.found],
    ...(eventsFirst ? [events, recall] : [recall, events]),
    ["history", async () => work.otherwise],
  ];
  for (const [tier, look] of local) {
    const found = await look();
    if (found) return answered("local", tier ?? inferTier(found), found);
  }

  const { found, hold } = only ? {} : await answerFromResearch(asking, ports.research);
  if (found) return answered("research", "reasoning", found);

  const guess = only ? undefined : await answerFromModel(asking);
  const rest = { claims: [], partial: false, hold, trace };
  if (!guess) return { answer: "Not known.", route: "none", ...rest };
  const answer = `From the model alone, with no record to support it: ${guess}`;
  return { answer, route: "model", tier: "reasoning", ...rest };
}

const inferTier = ({ claims }: TierAnswer): AnswerTier =>
  claims.some(({ citations }) => citations.some(({ by }) => by === "memory" || by === "document"))
    ? "knowledge"
    : "history";
