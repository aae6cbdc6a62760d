import { modelAt, type Need, type Providers } from "@keelson/inference/internal";
import { believable, totalOf } from "../budgets/complete-within.js";
import type { Exchange, ProxyDeps } from "./exchange.js";
import type { Ending, ExchangeRecord } from "./record.js";

type Reply = Parameters<ExchangeRecord["reply"]>;

/** One request to a provider: planned within its budget, and journaled and charged once, however it ends. */
export async function startTrip(
  { providers, budgets, promoted, now }: ProxyDeps,
  { caller, project, signal }: Pick<Exchange, "caller" | "project" | "signal">,
  record: ExchangeRecord,
  need: Omit<Need, "sensitivity" | "tokensLeft">,
) {
  const budget = await budgets.open(caller, need.api === "embeddings" ? undefined : record.run);
  const plan = await providers.plan({
    ...need,
    sensitivity: record.sensitivity,
    tokensLeft: budget?.left,
    // Vectors from two providers cannot be compared, whatever the order for chat.
    order:
      need.api === "embeddings"
        ? undefined
        : await promoted?.order({ id: record.run, project }, "providers"),
  });
  let { model } = need;
  let route: string | undefined;
  let ms: number | undefined;
  /** What is charged if the provider tells no usage, so that leaving a stream early is not free. */
  let estimate = 0;
  let hasEnded = false;

  async function end(
    ending: Partial<Ending> & Pick<Ending, "outcome">,
    happened?: Reply[1],
    also?: Reply[2],
  ) {
    const usage = believable(ending.usage);
    await record.reply(
      { api: need.api, model, plan, route, ms, calls: [], ...ending, usage },
      happened,
      async (tx) => {
        if (estimate > 0) await budget?.spend(tx, usage ? totalOf(usage) : estimate);
        await also?.(tx);
      },
    );
    hasEnded = true;
  }

  return {
    async send(outboundFor: Parameters<Providers["send"]>[1]) {
      const began = now();
      const answer = await providers
        .send(plan, (provider) => {
          [route, model] = [provider.name, modelAt(provider, need)];
          return outboundFor(provider);
        })
        .catch((error) => {
          if (signal.aborted) estimate = need.tokens;
          throw error;
        });
      ms = Math.max(Math.round(now() - began), 0);
      if (answer.status < 300) estimate = need.tokens;
      return answer;
    },
    /** An event of a stream is about one. */
    countToken() {
      if (estimate > 0) estimate += 1;
    },
    end,
    /** Does nothing once it has ended. */
    giveUp: async () =>
      void (
        hasEnded ||
        (await end({ outcome: signal.aborted ? "cancelled" : estimate > 0 ? "broken" : "failed" }))
      ),
  };
}
