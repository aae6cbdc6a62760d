import type { Caller, IdGenerator } from "@keelson/core-contracts";
import { draft, resolveSpool } from "@keelson/event-store";
import type { ChatEngine, ChatReply, ChatRequest, Usage } from "@keelson/inference";
import { estimateRequestTokens, parseUsage } from "@keelson/inference";
import { ModelAnswered } from "../events.js";
import { draftUsageCopy } from "../reports/keep-usage.js";
import type { Run, RunStores } from "../run.js";
import type { Budgets, SharedBudget } from "./budgets.js";

export interface SpendingDeps extends RunStores {
  readonly budgets: Budgets;
  readonly ids: IdGenerator;
}

export interface Spender {
  readonly caller: Caller;
  readonly run: Pick<Run, "id" | "project">;
  /** The budgets that it draws on beside the caller's own. */
  readonly shared?: readonly SharedBudget[];
}

/** Adds input and output tokens. */
export const sumTokens = ({ inputTokens, outputTokens }: Usage) => inputTokens + outputTokens;

/** The tokens that the provider reported, or an estimate if it reported none. */
export const countTokensUsed = (
  { messages, tools }: ChatRequest,
  { usage, text, calls }: Partial<ChatReply>,
) =>
  usage ? sumTokens(usage) : estimateRequestTokens(JSON.stringify([messages, tools, text, calls]));

/**
 * Asks a model within the budget that a caller and its run have left. It charges that budget and
 * journals the usage, also for a request that is given up on, since the provider had begun its work.
 */
export async function completeWithinBudget(
  deps: SpendingDeps,
  { caller, run, shared }: Spender,
  model: ChatEngine,
  request: ChatRequest,
) {
  const budget = await deps.budgets.open(caller, run.id, shared);
  request.signal?.throwIfAborted();

  function charge(outcome: "answered" | "cancelled", reply: Partial<ChatReply> = {}) {
    const answered: ModelAnswered = {
      api: "chat",
      model: reply.model ?? model.name,
      route: reply.route ?? model.name,
      conversation: run.id,
      keyId: caller.keyId,
      endUser: caller.onBehalfOf?.endUser,
      outcome,
      usage: reply.usage,
      usageSource: reply.usage && "provider",
      calls: [],
    };
    const envelope = { project: run.project, stream: deps.ids("use"), actor: caller.entityId };
    const events = [draft(ModelAnswered, answered, { ...envelope, origin: "agent" })];
    const changes = budget?.draftCharge(countTokensUsed(request, reply));
    const labels = { project: run.project, endUser: answered.endUser };
    const ifErased = [draftUsageCopy(answered, envelope)];
    return resolveSpool(deps).write(
      { subject: envelope.stream, events, changes, labels, ifErased },
      { staysInMemory: true },
    );
  }

  let given: ChatReply;
  try {
    given = await model.complete({ ...request, tokensLeft: budget?.left });
  } catch (error) {
    if (request.signal?.aborted) await charge("cancelled");
    throw error;
  }
  const reply = { ...given, usage: parseUsage(given.usage) };
  await charge("answered", reply);
  return reply;
}
