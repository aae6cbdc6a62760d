import {
  type Caller,
  Instant,
  isPermitted,
  type Origin,
  ProjectField,
  prose,
  requireScope,
  TimeZone,
  weakestOrigin,
} from "@keelson/core-contracts";
import { type ChatEngine, reason } from "@keelson/inference";
import { sentencesOf } from "@keelson/memory";
import { z } from "zod";
import type { HistoryDeps } from "../deps.js";
import type { Author, Evidence } from "../evidence/evidence.js";
import { answering, subjectOf } from "../evidence/judge.js";
import { speaksOfUser } from "../evidence/terms.js";
import { planByRules } from "../planning/by-rules.js";
import { kindsIn } from "../planning/kinds.js";
import {
  type Answer,
  type Asking,
  type Finding,
  type Limits,
  type Tier,
  withModel,
} from "./asking.js";
import { fromEvents } from "./from-events.js";
import { from, fromRecall, fromState } from "./from-memory.js";

export const Question = z.strictObject({
  question: prose(2000).describe("In plain words."),
  project: ProjectField,
  context: z.string().max(100_000).optional().describe("Text at hand, to look in first."),
  only: z.enum(["local", "events"]).optional().describe("Go no further than this."),
  now: Instant.optional().describe("The ISO time it is asked at."),
  timeZone: TimeZone.optional().describe("The user's."),
});
export type Question = z.output<typeof Question>;

/** What lies beside or above this package. */
export interface AskPorts {
  readonly limits?: Partial<Limits>;
  readonly retention?: Asking["retention"];
  /** For one question, under the caller's budgets. */
  readonly modelFor?: (caller: Caller) => ChatEngine | undefined;
  /** Puts a question to the research tool, through the checkpoint. */
  readonly research?: (
    asking: Asking,
  ) => Promise<
    { run: string; tool: string } & ({ texts: string[] } | { refusal: string; hold?: string })
  >;
}

/** A local tier, unless what it cites tells that, and how to look there. */
type Step = [Tier | undefined, () => Promise<Finding | undefined> | false];

/** The context is believed only if it has nearly all of the question, since nothing has ranked it. */
const OF_CONTEXT = 0.75;

/** Tries what is cheapest first, and stops at the first that can answer. */
export async function ask(
  deps: HistoryDeps,
  ports: AskPorts,
  caller: Caller,
  given: Question,
  signal?: AbortSignal,
): Promise<Answer> {
  const { question, project, timeZone, only, context = "", now = deps.now() } = given;
  requireScope(caller, project);
  const trace: Answer["trace"] = [];
  const asking: Asking = {
    ...{ caller, question, project, now, timeZone, signal, model: ports.modelFor?.(caller) },
    retention: ports.retention ?? [],
    limits: {
      recordsPerCall: ports.limits?.recordsPerCall ?? 50,
      recordsPerQuestion: ports.limits?.recordsPerQuestion ?? 1000,
    },
    note(stage, note) {
      if (!trace.some((line) => line.note === note)) trace.push({ stage, note });
    },
  };
  const answered = (
    route: Answer["route"],
    tier: Tier,
    { claims, partial = false }: Finding,
  ): Answer => {
    const lines = [
      ...claims.map(({ text }) => text),
      ...(partial ? ["This is partial: more records match than were read."] : []),
    ];
    return { answer: lines.join("\n"), route, tier, claims, partial, trace };
  };

  const usesMemory = only !== "events" && isPermitted(caller, "memory:read");
  if (!usesMemory && !only) asking.note("recall", "This key may not read memory.");
  const kinds = await kindsIn(deps, asking);
  const reading = { kinds, ...(await planByRules(asking, kinds)) };
  // No note can say how many events there were, or which is the latest.
  const eventsFirst = reading.isAboutThePast && kinds.length > 0;
  const events: Step = ["history", () => fromEvents(deps, asking, reading, only === "events")];
  const recall: Step = [
    undefined,
    () => usesMemory && fromRecall(deps, asking, !(eventsFirst && reading.asksQuantity)),
  ];
  const local: Step[] = [
    ["context", () => only !== "events" && fromContext(asking, context)],
    ["state", () => usesMemory && fromState(deps, asking)],
    ...(eventsFirst ? [events, recall] : [recall, events]),
  ];
  for (const [tier, look] of local) {
    const found = await look();
    if (found) return answered("local", tier ?? tierOf(found), found);
  }

  const researched = only ? undefined : await ports.research?.(asking);
  if (researched && "texts" in researched) {
    const { run: id, tool: name, texts } = researched;
    const evidence = passagesIn(texts.join("\n"), { id, name, by: "tool", origin: "external" });
    const fitting = answering(subjectOf(question), evidence);
    const found = await from(
      asking,
      [...new Set([...fitting, ...evidence])].slice(0, asking.limits.recordsPerCall),
      fitting,
    );
    if (found) return answered("research", "reasoning", found);
  }
  const { refusal, hold } = researched && "refusal" in researched ? researched : {};
  if (!only)
    asking.note(
      "research",
      refusal ?? (researched ? "Its result does not answer." : "No tool is configured for it."),
    );

  const guess = only ? undefined : await fromModel(asking);
  const rest = { claims: [], partial: false, hold, trace };
  if (guess)
    return {
      answer: `From the model alone, with no record to support it: ${guess}`,
      route: "model",
      tier: "reasoning",
      ...rest,
    };
  return { answer: "Not known.", route: "none", ...rest };
}

const tierOf = ({ claims }: Finding): Tier =>
  claims.some(({ citations }) => citations.some(({ by }) => by === "memory" || by === "document"))
    ? "knowledge"
    : "history";

/** Each sentence, with the one after it, which often has the answer. */
function passagesIn(
  text: string,
  source: { id: string; name?: string; by: Author; origin: Origin },
): Evidence[] {
  const sentences = sentencesOf(text.slice(0, 100_000));
  return sentences.flatMap(({ start, end }, at) =>
    at > 0 && at === sentences.length - 1
      ? []
      : {
          ...source,
          sensitivity: "internal",
          text: text.slice(start, sentences[at + 1]?.end ?? end),
        },
  );
}

async function fromContext(asking: Asking, context: string) {
  if (speaksOfUser(asking.question)) return undefined;
  const origin = weakestOrigin(asking.caller.speaksAs.user, "agent");
  const fitting = answering(
    subjectOf(asking.question),
    passagesIn(context, { id: "context", by: "context", origin }),
    OF_CONTEXT,
  ).slice(-1);
  return from(asking, fitting, fitting);
}

const knowing = {
  name: "answer from general knowledge",
  instructions:
    "Propose one short answer to the objective. You have no records. If it is about this user, their people, their work or their systems, or you are unsure, propose nothing.",
  proposal: z.object({ answer: z.string().min(1) }),
};

async function fromModel(asking: Asking): Promise<string | undefined> {
  const { question: objective, signal } = asking;
  if (speaksOfUser(objective)) return undefined;
  const [proposal] =
    (await withModel(asking, "model", (model) =>
      reason(model, { function: knowing, objective, signal }),
    )) ?? [];
  return proposal?.answer;
}
