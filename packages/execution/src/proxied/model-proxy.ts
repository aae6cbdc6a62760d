import { text } from "node:stream/consumers";
import {
  coreFault,
  parseJsonObject,
  requirePermission,
  requireScope,
} from "@keelson/core-contracts/internal";
import { modelAt, type Protocol, tokensIn, writeJson } from "@keelson/inference/internal";
import { z } from "zod";
import { converse } from "./converse.js";
import { asItIs, type Exchange, modelIn, type ProxyDeps, type Relayed } from "./exchange.js";
import { listModels } from "./list-models.js";
import { openExchange } from "./open-exchange.js";
import { openRecord } from "./record.js";
import { redeem } from "./redeem.js";
import { takeShortcut } from "./shortcut.js";
import { startTrip } from "./trip.js";

/** Stands between a client's own agent loop and its model. */
export interface ModelProxy {
  converse(protocol: Protocol, exchange: Exchange): Promise<Relayed>;
  embed(exchange: Exchange): Promise<Relayed>;
  /** Anthropic's estimate for a request, whose results are admitted first. */
  countTokens(protocol: Protocol, exchange: Exchange): Promise<Relayed>;
  /** Those of every provider that speaks the client's protocol, or the one with this id. */
  models(exchange: Exchange, id?: string): Promise<Relayed>;
}

export function createModelProxy(deps: ProxyDeps): ModelProxy {
  function authorise({ caller, project }: Exchange) {
    requirePermission(caller, "runs:start");
    requireScope(caller, project, "internal");
  }

  return {
    async converse(protocol, exchange) {
      authorise(exchange);
      const opened = await openExchange(deps, protocol, exchange);
      return (
        (await redeem(deps, protocol, exchange, opened)) ??
        (await takeShortcut(deps, protocol, exchange, opened)) ??
        converse(deps, protocol, exchange, opened)
      );
    },

    async embed(exchange) {
      authorise(exchange);
      return embed(deps, exchange);
    },

    async countTokens(protocol, exchange) {
      authorise(exchange);
      const { body, query, headers, signal } = exchange;
      const { record } = await openExchange(deps, protocol, exchange, { journals: false });
      const need = {
        api: protocol.name,
        model: modelIn(body),
        sensitivity: record.sensitivity,
        tokens: 0,
      };
      const answer = await deps.providers.send(await deps.providers.plan(need), (provider) => ({
        path: `${protocol.path}/count_tokens${query}`,
        body: writeJson({ ...body, model: modelAt(provider, need) }),
        headers,
        signal,
      }));
      return asItIs(answer);
    },

    async models(exchange, id) {
      authorise(exchange);
      return listModels(deps, exchange, id);
    },
  };
}

const Embedded = z.object({ usage: z.object({ prompt_tokens: z.int() }) });

/** Only its usage is journaled. Each level of sensitivity has its own run, since no text carries over. */
async function embed(deps: ProxyDeps, exchange: Exchange): Promise<Relayed> {
  const { body, query, headers, signal, sensitivity = "internal" } = exchange;
  if (body.input === undefined) throw coreFault("invalid_input", "input is required.");
  const record = await openRecord(
    deps,
    exchange,
    exchange.conversation ?? `embeddings-${sensitivity}`,
    sensitivity,
  );
  const json = writeJson(body);
  const trip = await startTrip(deps, exchange, record, {
    api: "embeddings",
    model: modelIn(body),
    tokens: tokensIn(json),
  });
  try {
    const answer = await trip.send(() => ({
      path: `embeddings${query}`,
      body: json,
      headers,
      signal,
    }));
    if (answer.status >= 300) return await asItIs(answer);
    const reply = await text(answer.body);
    const inputTokens = Embedded.safeParse(parseJsonObject(reply)).data?.usage.prompt_tokens;
    await trip.end({
      outcome: "answered",
      usage: inputTokens === undefined ? undefined : { inputTokens, outputTokens: 0 },
    });
    return { status: 200, headers: answer.headers, run: record.run, text: reply };
  } finally {
    await trip.giveUp();
  }
}
