import type { Operation } from "@keelson/core-contracts";
import { catalogue, toJsonSchema } from "@keelson/runtime";
import { z } from "zod";
import { ModelHeaders, ProjectHeader } from "./guards/check-headers.js";
import { CustomerHeaders } from "./guards/customer.js";
import { PersonHeaders } from "./guards/person.js";
import { MODEL_ROUTES, type ModelRoute } from "./models/model-routes.js";
import { routes } from "./operations/routes.js";
import { PROBLEM_SCHEMA } from "./problem.js";

const IdempotencyHeader = z.object({
  "idempotency-key": z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("A retry with the same one is not run again."),
});

const ANY_JSON = { "application/json": { schema: { type: "object" } } };
const EVENT_STREAM = { "text/event-stream": { schema: { type: "string" } } };
const PROBLEM = {
  "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } },
};

const listProperties = (headers: z.ZodObject) =>
  Object.entries(z.toJSONSchema(headers, { io: "input" }).properties ?? {});
const toParameterRefs = (...headers: z.ZodObject[]) =>
  headers
    .flatMap(({ shape }) => Object.keys(shape))
    .map((name) => ({ $ref: `#/components/parameters/${name}` }));

export function buildOpenApiDocument(version: string) {
  return {
    openapi: "3.1.0",
    info: { title: "Keelson", version },
    security: [{ bearer: [] }, { apiKey: [] }],
    paths: {
      ...Object.fromEntries(
        routes.map(({ path, operation }) => [path, { post: describeOperation(operation) }]),
      ),
      ...Object.fromEntries(
        MODEL_ROUTES.map((route) => [
          route.path.replace(":id", "{id}"),
          { [route.method.toLowerCase()]: describeModelRoute(route) },
        ]),
      ),
      "/mcp": {
        post: {
          ...describeRoute("mcp", "MCP over Streamable HTTP, with no sessions."),
          requestBody: { required: true, content: ANY_JSON },
        },
      },
      "/a2a": {
        post: {
          ...describeRoute(
            "a2a",
            "Ask, by A2A 1.0 over JSON-RPC. A mistake gets JSON-RPC's own error.",
          ),
          requestBody: { content: { "application/json": {} } },
        },
      },
      "/discord/{channel}": {
        post: {
          ...describeRoute("discord", "Discord's interactions, signed with the channel's key."),
          security: [],
          parameters: [
            ["channel", "path"],
            ["x-signature-ed25519", "header"],
            ["x-signature-timestamp", "header"],
          ].map(([name, place]) => ({
            name,
            in: place,
            required: true,
            schema: { type: "string" },
          })),
          requestBody: { required: true, content: ANY_JSON },
        },
      },
      "/.well-known/agent-card.json": describeOpenRoute("agent_card", "The card for A2A."),
      "/v1/events": { post: describeCloudEvents() },
      "/v1/events/stream": { get: describeLiveFeed() },
      "/metrics": {
        get: describeRoute("metrics", "Counters for Prometheus.", {
          "text/plain": { schema: { type: "string" } },
        }),
      },
      "/healthz": describeOpenRoute("healthz", "Whether the process answers."),
      "/readyz": describeOpenRoute(
        "readyz",
        "503 while the database is away, or the gateway is stopping.",
      ),
      "/openapi.json": describeOpenRoute("openapi", "This document."),
    },
    components: {
      schemas: { Problem: PROBLEM_SCHEMA },
      parameters: Object.fromEntries(
        [CustomerHeaders, PersonHeaders, ModelHeaders, IdempotencyHeader]
          .flatMap(listProperties)
          .map(([name, schema]) => [name, { name, in: "header", schema }]),
      ),
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        apiKey: { type: "apiKey", in: "header", name: "x-api-key" },
      },
    },
  };
}

const describeRoute = (operationId: string, summary: string, content: object = ANY_JSON) => ({
  operationId,
  summary,
  responses: { 200: { description: "The answer.", content }, default: { description: "A fault." } },
});

/** Describes a GET that needs no key. */
const describeOpenRoute = (operationId: string, summary: string) => ({
  get: { ...describeRoute(operationId, summary), security: [] },
});

const describeCloudEvents = () => ({
  ...describeRoute(
    "cloud_events",
    "Report CloudEvents: structured, in a batch, or binary with ce- headers.",
    { "application/json": { schema: toJsonSchema(catalogue.eventsAdd, "output") } },
  ),
  parameters: toParameterRefs(CustomerHeaders, PersonHeaders, ProjectHeader),
  requestBody: {
    content: {
      "application/cloudevents+json": { schema: { type: "object" } },
      "application/cloudevents-batch+json": { schema: { type: "array" } },
      "*/*": {},
    },
  },
});

function describeLiveFeed() {
  const { fields: _, ...filter } = toJsonSchema(catalogue.eventsFeed, "input").properties ?? {};
  return {
    ...describeRoute(
      "live_feed",
      "Each matching event as it is stored. data.FIELD=VALUE filters by a field, and Last-Event-ID resumes.",
      EVENT_STREAM,
    ),
    parameters: Object.entries(filter).map(([name, schema]) => ({ name, in: "query", schema })),
  };
}

function describeOperation(operation: Operation) {
  const json = (side: "input" | "output") => ({
    "application/json": { schema: toJsonSchema(operation, side) },
  });
  return {
    operationId: operation.name,
    tags: ["operations"],
    summary: operation.summary,
    description: operation.permission
      ? `Needs the ${operation.permission} permission.`
      : "Any key will do.",
    parameters: toParameterRefs(
      CustomerHeaders,
      PersonHeaders,
      ...(operation.effect === "read" ? [] : [IdempotencyHeader]),
    ),
    requestBody: { required: !operation.input.safeParse({}).success, content: json("input") },
    responses: {
      200: { description: "The result.", content: json("output") },
      ...(operation.refused && {
        403: { description: "The write was rejected.", content: { ...json("output"), ...PROBLEM } },
      }),
      default: { description: "A fault.", content: PROBLEM },
    },
  };
}

function describeModelRoute({ method, path, summary, streams }: ModelRoute) {
  const content = { ...ANY_JSON, ...(streams && EVENT_STREAM) };
  const id = path.endsWith(":id")
    ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }]
    : [];
  return {
    ...describeRoute(path.replace("/v1", "proxy").replace(/\W+/g, "_"), summary, content),
    tags: ["model proxy"],
    description: "Needs the runs:start permission. Bodies and errors have the provider's own form.",
    parameters: [...id, ...toParameterRefs(CustomerHeaders, PersonHeaders, ModelHeaders)],
    // Whether it may be left out is for the provider to say.
    ...(method === "POST" && { requestBody: { content: ANY_JSON } }),
  };
}
