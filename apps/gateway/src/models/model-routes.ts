import type { ProxyRequest, ProxyResponse } from "@keelson/model-proxy";
import { PROTOCOLS } from "@keelson/model-proxy";
import type { Keelson } from "@keelson/runtime";
import type { Context } from "hono";
import { routePath } from "hono/route";

export interface ModelRoute {
  readonly method: "GET" | "POST";
  readonly path: string;
  readonly summary: string;
  readonly streams?: true;
  ask(
    models: Keelson["host"]["models"],
    exchange: ProxyRequest,
    id?: string,
  ): Promise<ProxyResponse>;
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
    ask: (models, exchange) => models.listModels(exchange),
  },
  {
    method: "GET",
    path: "/v1/models/:id",
    summary: "One of them.",
    ask: (models, exchange, id) => models.listModels(exchange, id),
  },
];

export const isModelRoute = (context: Context) =>
  MODEL_ROUTES.some(({ path }) => path === routePath(context, -1));
