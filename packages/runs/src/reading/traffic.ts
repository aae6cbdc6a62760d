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

/*
 * Recent tool calls and model requests, newest first and of any sensitivity. Lists read at most 1,000
 * events of a type.
 */

interface TrafficStores {
  readonly database: Reader;
  readonly journal: Pick<Journal, "query">;
}

interface TrafficFilter {
  readonly since?: number;
  readonly before?: number;
  /** The id of one run. */
  readonly stream?: string;
  readonly project?: string;
}

const listLatestEvents = async (
  { journal, database }: TrafficStores,
  type: string,
  span: TrafficFilter,
) =>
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

/** Lists the latest tool calls that ran, with their results. */
export async function listToolUses(stores: TrafficStores, span: TrafficFilter): Promise<ToolUse[]> {
  const events = [
    ...(await listLatestEvents(stores, StepFinished.type, span)),
    ...(await listLatestEvents(stores, StepProposed.type, span)),
  ];
  return listToolSteps(events).flatMap(({ run, call: { name, arguments: given }, result }) =>
    result
      ? { run, name, arguments: given, isError: result.isError, text: joinResultTexts(result) }
      : [],
  );
}

/** How one request to a model was routed. */
export interface ModelRequest {
  readonly run: string;
  /** Keelson's own loop routes among `models`, and the gateway among `providers`. */
  readonly router: "models" | "providers";
  readonly api?: ModelAnswered["api"];
  readonly model?: string;
  readonly planned: readonly string[];
  readonly failedAt: readonly string[];
  /** The routes that were skipped because they had been failing. */
  readonly avoided: readonly string[];
  /** The route that answered, if any did. */
  readonly route?: string;
  readonly ms: number;
}

/** Lists the latest requests that were sent to a model, by Keelson's own loop or through the gateway. */
export async function listModelRequests(
  stores: TrafficStores,
  span: TrafficFilter,
): Promise<ModelRequest[]> {
  const events = [
    ...(await listLatestEvents(stores, StepFinished.type, span)),
    ...(await listLatestEvents(stores, ModelAnswered.type, span)),
  ];
  return events.sort((a, b) => b.time - a.time).flatMap((event) => readModelRequest(event) ?? []);
}

function readModelRequest(event: JournalEvent): ModelRequest | undefined {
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

/**
 * Whether a run succeeded, by its last verified report. With no such report, a run that broke off has
 * failed, and any other run's outcome is undefined.
 */
export async function readRunSuccess(
  stores: TrafficStores,
  stream: string,
): Promise<boolean | undefined> {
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

/** Counts the runs, turns and calls that each macro took in the model's place, by the macro's id. */
export async function countMacroTurns({ journal, database }: TrafficStores, span: TrafficFilter) {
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
