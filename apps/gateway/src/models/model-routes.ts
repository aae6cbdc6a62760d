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
    request: ProxyRequest,
    id?: string,
  ): Promise<ProxyResponse>;
}

const TITLES = {
  chat: "OpenAI's Chat Completions",
  responses: "OpenAI's Responses",
  messages: "Anthropic's Messages",
};

/** The routes that mirror the providers' APIs. */
export const MODEL_ROUTES: readonly ModelRoute[] = [
  ...Object.values(PROTOCOLS).map(
    (protocol): ModelRoute => ({
      method: "POST",
      path: `/v1/${protocol.path}`,
      summary: `${TITLES[protocol.name]}, through the checkpoint.`,
      streams: true,
      ask: (models, request) => models.converse(protocol, request),
    }),
  ),
  {
    method: "POST",
    path: "/v1/messages/count_tokens",
    summary: "Anthropic's count of a request's tokens.",
    ask: (models, request) => models.countTokens(PROTOCOLS.messages, request),
  },
  {
    method: "POST",
    path: "/v1/embeddings",
    summary: "OpenAI's Embeddings.",
    ask: (models, request) => models.embed(request),
  },
  {
    method: "GET",
    path: "/v1/models",
    summary: "The providers' models.",
    ask: (models, request) => models.listModels(request),
  },
  {
    method: "GET",
    path: "/v1/models/:id",
    summary: "One of them.",
    ask: (models, request, id) => models.listModels(request, id),
  },
];

export const isModelRoute = (context: Context) =>
  MODEL_ROUTES.some(({ path }) => path === routePath(context, -1));
