import { PROTOCOLS } from "@keelson/inference/internal";
import type { Exchange, Keelson, Relayed } from "@keelson/runtime/internal";
import type { Context } from "hono";
import { routePath } from "hono/route";

export interface ModelRoute {
  readonly method: "GET" | "POST";
  readonly path: string;
  readonly summary: string;
  readonly streams?: true;
  ask(models: Keelson["internal"]["models"], exchange: Exchange, id?: string): Promise<Relayed>;
}

const TITLES = {
  chat: "OpenAI's Chat Completions",
  responses: "OpenAI's Responses",
  messages: "Anthropic's Messages",
};

/** The providers' own routes. */
export const MODEL_ROUTES: readonly ModelRoute[] = [
  ...Object.values(PROTOCOLS).map(
    (protocol): ModelRoute => ({
      method: "POST",
      path: `/v1/${protocol.path}`,
      summary: `${TITLES[protocol.name]}, through the checkpoint.`,
      streams: true,
      ask: (models, exchange) => models.converse(protocol, exchange),
    }),
  ),
  {
    method: "POST",
    path: "/v1/messages/count_tokens",
    summary: "Anthropic's count of a request's tokens.",
    ask: (models, exchange) => models.countTokens(PROTOCOLS.messages, exchange),
  },
  {
    method: "POST",
    path: "/v1/embeddings",
    summary: "OpenAI's Embeddings.",
    ask: (models, exchange) => models.embed(exchange),
  },
  {
    method: "GET",
    path: "/v1/models",
    summary: "The providers' models.",
    ask: (models, exchange) => models.models(exchange),
  },
  {
    method: "GET",
    path: "/v1/models/:id",
    summary: "One of them.",
    ask: (models, exchange, id) => models.models(exchange, id),
  },
];

export const isModelRoute = (context: Context) =>
  MODEL_ROUTES.some(({ path }) => path === routePath(context, -1));
