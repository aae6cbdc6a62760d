import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { type Journal, type JournalEvent, payloadOf } from "@keelson/event-store";
import {
  MacroFollowed,
  ModelAnswered,
  OutcomeReported,
  RunFinished,
  StepFinished,
  StepProposed,
} from "../events.js";
import { joinResultTexts, ModelStep } from "../step-kinds.js";
import { listToolSteps, queryAllEvents } from "./query-events.js";

/* What runs have lately asked of tools and models, newest first. These read past every ceiling, and at most a thousand events of a type. */

interface Stores {
  readonly database: Reader;
  readonly journal: Pick<Journal, "query">;
}

interface Span {
  readonly since?: number;
  readonly before?: number;
  /** One run. */
  readonly stream?: string;
  readonly project?: string;
}

const latest = async ({ journal, database }: Stores, type: string, span: Span) =>
  (
    await journal.query(database, FULL_GRANT, {
      ...span,
      types: [type],
      order: "newest",
      limit: 1000,
    })
  ).items;

/** A call that ran. */
export interface ToolUse {
  readonly run: string;
  readonly name: string;
  readonly arguments: string;
  readonly isError: boolean;
  readonly text: string;
}

export async function toolUses(stores: Stores, span: Span): Promise<ToolUse[]> {
  const events = [
    ...(await latest(stores, StepFinished.type, span)),
    ...(await latest(stores, StepProposed.type, span)),
  ];
  return listToolSteps(events).flatMap(({ run, call: { name, arguments: given }, result }) =>
    result
      ? { run, name, arguments: given, isError: result.isError, text: joinResultTexts(result) }
      : [],
  );
}

export interface ModelRequest {
  readonly run: string;
  /** Keelson's own loop goes by the models, and the gateway by the providers. */
  readonly router: "models" | "providers";
  readonly api?: ModelAnswered["api"];
  readonly model?: string;
  readonly planned: readonly string[];
  readonly failedAt: readonly string[];
  /** Those that were left alone, since they had been failing. */
  readonly avoided: readonly string[];
  /** The one that answered, if any did. */
  readonly route?: string;
  readonly ms: number;
}

export async function modelRequests(stores: Stores, span: Span): Promise<ModelRequest[]> {
  const events = [
    ...(await latest(stores, StepFinished.type, span)),
    ...(await latest(stores, ModelAnswered.type, span)),
  ];
  return events.sort((a, b) => b.time - a.time).flatMap((event) => requestIn(event) ?? []);
}

function requestIn(event: JournalEvent): ModelRequest | undefined {
  const [step, answered] = [payloadOf(StepFinished, event), payloadOf(ModelAnswered, event)];
  const own = step?.kind === ModelStep.kind ? ModelStep.result.parse(step.result) : undefined;
  const isSent =
    answered &&
    answered.api !== "embeddings" &&
    ["answered", "failed", "broken"].includes(answered.outcome);
  const { plan, route, ms = 0 } = own ?? (isSent ? answered : {});
  if (!plan || route === undefined) return undefined;

  const isAnswered = own !== undefined || answered?.outcome === "answered";
  return {
    run: event.stream,
    router: own ? "models" : "providers",
    api: answered?.api,
    model: answered?.model,
    ms,
    planned: plan.routes,
    avoided: plan.skipped.flatMap((one) => (one.reason === "failing" ? one.route : [])),
    failedAt: plan.routes.slice(0, plan.routes.indexOf(route) + (isAnswered ? 0 : 1)),
    route: isAnswered ? route : undefined,
  };
}

/** By the last verified report on it. With none, a run that broke off has gone badly, and of any other nothing is known. */
export async function wentWell(stores: Stores, stream: string): Promise<boolean | undefined> {
  const types = [OutcomeReported.type, RunFinished.type, ModelAnswered.type];
  const { items } = await stores.journal.query(stores.database, FULL_GRANT, {
    stream,
    types,
    order: "newest",
  });
  const report = items
    .map((event) => payloadOf(OutcomeReported, event))
    .find((one) => one?.verified);
  if (report) return report.outcome === "success";
  const last = items.find(({ type }) => type !== OutcomeReported.type);
  const ending =
    payloadOf(RunFinished, last)?.status ?? payloadOf(ModelAnswered, last)?.outcome ?? "";
  return ["failed", "turn_limit", "broken"].includes(ending) ? false : undefined;
}

/** What each macro has done in the model's place, by its id. */
export async function macroTurns({ journal, database }: Stores, span: Span) {
  const found = new Map<string, { runs: Set<string>; turns: number; calls: number }>();
  const query = { ...span, types: [MacroFollowed.type] };
  for await (const event of queryAllEvents(journal, database, FULL_GRANT, query)) {
    const { macro = "", calls = 0 } = payloadOf(MacroFollowed, event) ?? {};
    const before = found.get(macro) ?? { runs: new Set<string>(), turns: 0, calls: 0 };
    found.set(macro, {
      runs: before.runs.add(event.stream),
      turns: before.turns + 1,
      calls: before.calls + calls,
    });
  }
  return found;
}
