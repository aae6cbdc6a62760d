import type { RowChange } from "@keelson/database";
import type { Providers, RouteRequirements, Usage } from "@keelson/inference";
import { resolveModel } from "@keelson/inference";
import { sumTokens } from "@keelson/runs";
import type { RecordedRequest, SentReply } from "./exchange.js";
import type { StreamMeter } from "./protocols/protocol.js";
import type { RequestEnding } from "./record-request.js";
import { recordEnding } from "./record-request.js";
import type { ModelProxyDeps } from "./request.js";

const CHARACTERS_PER_TOKEN = 4;

/** One request to a provider: planned within its budget, and journaled and charged once, however it ends. */
export interface UpstreamRequest {
  send(toOutbound: Parameters<Providers["send"]>[1]): ReturnType<Providers["send"]>;
  readonly meter: StreamMeter;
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
  /** More to store with its ending. */
  draftMore?: () => RowChange,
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
  /** Whether a provider has begun to work on it, so that it is paid for. */
  let isBilled = false;
  let state: "open" | "recording" | "ended" = "open";
  /** The provider's latest counts, and what the model has written since. */
  const seen: { usage?: Usage; characters: number } = { characters: 0 };
  const estimateOutput = () => Math.ceil(seen.characters / CHARACTERS_PER_TOKEN);
  let renewTimeout = () => {};

  const finish: UpstreamRequest["finish"] = async ({ responseModel, ...ending }, reply) => {
    state = "recording";
    const tokens = ending.usage ? sumTokens(ending.usage) : need.tokens + estimateOutput();
    const filled: RequestEnding = {
      api: need.api,
      model,
      responseModel: responseModel === model ? undefined : responseModel,
      plan,
      route,
      ms,
      usageSource: ending.usage && "provider",
      ...ending,
    };
    const changes = [
      ...((isBilled && budget?.draftCharge(tokens)) || []),
      ...(draftMore ? [draftMore()] : []),
    ];
    await recordEnding(deps, recorded, filled, reply, changes);
    state = "ended";
  };

  /** What is known of the usage of a request that ended early. */
  function readUsageSoFar(): Pick<RequestEnding, "usage" | "usageSource"> {
    const { usage } = seen;
    if (!isBilled || !usage) return {};
    return {
      usage: { ...usage, outputTokens: usage.outputTokens + estimateOutput() },
      usageSource: "estimate",
    };
  }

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
          isBilled = signal.aborted;
          throw error;
        });
      ms = Math.max(Math.round(now() - began), 0);
      isBilled = answer.status < 300;
      ({ renewTimeout } = answer);
      return answer;
    },

    meter: {
      advance: () => renewTimeout(),
      report(usage) {
        if (usage) Object.assign(seen, { usage, characters: 0 });
      },
      count(written) {
        if (typeof written === "string") seen.characters += written.length;
      },
    },

    async abort() {
      if (state === "open")
        await finish({
          outcome: signal.aborted ? "cancelled" : isBilled ? "broken" : "failed",
          ...readUsageSoFar(),
        });
      // The ending is still queued, after a commit that failed.
      if (state === "recording") await recorder.commit();
      state = "ended";
    },
  };
}
