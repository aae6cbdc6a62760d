import type { Operation } from "@keelson/core-contracts";
import { jsonSchemaOf } from "@keelson/runtime";
import { PROBLEM_SCHEMA } from "../problem.js";
import { routes } from "./routes.js";

export function openApiDocument(version: string) {
  return {
    openapi: "3.1.0",
    info: { title: "Keelson", version },
    security: [{ bearer: [] }, { apiKey: [] }],
    paths: Object.fromEntries(
      routes.map(({ path, operation }) => [path, { post: describe(operation) }]),
    ),
    components: {
      schemas: { Problem: PROBLEM_SCHEMA },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        apiKey: { type: "apiKey", in: "header", name: "x-api-key" },
      },
    },
  };
}

function describe(operation: Operation) {
  const json = (side: "input" | "output") => ({
    "application/json": { schema: jsonSchemaOf(operation, side) },
  });
  const problem = {
    "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } },
  };
  return {
    operationId: operation.name,
    summary: operation.summary,
    description: `Needs the ${operation.permission} permission.`,
    requestBody: { required: true, content: json("input") },
    responses: {
      200: { description: "The result.", content: json("output") },
      ...(operation.refused && {
        403: { description: "The write was rejected.", content: { ...json("output"), ...problem } },
      }),
      default: { description: "A fault.", content: problem },
    },
  };
}
