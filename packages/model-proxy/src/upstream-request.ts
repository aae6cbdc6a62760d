import type { Providers, RouteRequirements, Usage } from "@keelson/inference";
import { resolveModel } from "@keelson/inference";
import type { InTransaction } from "@keelson/runs";
import { dropInvalidUsage, sumTokens } from "@keelson/runs";
import type { RecordedRequest, SentReply } from "./exchange.js";
import type { RequestEnding } from "./record-request.js";
import { recordEnding } from "./record-request.js";
import type { ModelProxyDeps } from "./request.js";

/** One request to a provider: planned within its budget, and journaled and charged once, however it ends. */
export interface UpstreamRequest {
  send(toOutbound: Parameters<Providers["send"]>[1]): ReturnType<Providers["send"]>;
  /** Counts one event of a stream, which is about one token. */
  countToken(): void;
  finish(
    ending: Partial<RequestEnding> & Pick<RequestEnding, "outcome">,
    reply?: SentReply,
  ): Promise<void>;
  /** Ends it as cancelled, broken or failed. It does nothing once the request has ended. */
  abort(): Promise<void>;
}

export async function startUpstreamRequest(
  deps: ModelProxyDeps,
  recorded: RecordedRequest,
  need: Omit<RouteRequirements, "sensitivity" | "tokensLeft">,
): Promise<UpstreamRequest> {
  const { providers, budgets, promoted, now } = deps;
  const { request, recorder, sensitivity } = recorded;
  const { caller, signal } = request;
  const isChat = need.api !== "embeddings";
  const budget = await budgets.open(caller, isChat ? recorder.run.id : undefined);
  // Vectors from two providers cannot be compared, whatever the order for chat.
  const order = isChat ? await promoted?.findRouteOrder(recorder.run, "providers") : undefined;
  const plan = await providers.plan({ ...need, sensitivity, tokensLeft: budget?.left, order });

  let { model } = need;
  let route: string | undefined;
  let ms: number | undefined;
  /** What is charged if the provider tells no usage, so that leaving a stream early is not free. */
  let estimate = 0;
  let state: "open" | "recording" | "ended" = "open";
  let usage: Usage | undefined;

  const charge: InTransaction = async (tx) => {
    if (estimate > 0) await budget?.spend(tx, usage ? sumTokens(usage) : estimate);
  };

  const finish: UpstreamRequest["finish"] = async (ending, reply) => {
    [state, usage] = ["recording", dropInvalidUsage(ending.usage)];
    await recordEnding(
      deps,
      recorded,
      { api: need.api, model, plan, route, ms, ...ending, usage },
      reply,
      charge,
    );
    state = "ended";
  };

  return {
    finish,

    async send(toOutbound) {
      const began = now();
      const answer = await providers
        .send(plan, (provider) => {
          [route, model] = [provider.name, resolveModel(provider, need)];
          return toOutbound(provider);
        })
        .catch((error) => {
          if (signal.aborted) estimate = need.tokens;
          throw error;
        });
      ms = Math.max(Math.round(now() - began), 0);
      if (answer.status < 300) estimate = need.tokens;
      return answer;
    },

    countToken() {
      if (estimate > 0) estimate += 1;
    },

    async abort() {
      if (state === "open")
        await finish({
          outcome: signal.aborted ? "cancelled" : estimate > 0 ? "broken" : "failed",
        });
      // The ending is still queued, after a commit that failed.
      if (state === "recording") await recorder.commit(charge);
      state = "ended";
    },
  };
}
