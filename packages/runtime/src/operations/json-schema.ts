import type { Operation } from "@keelson/core-contracts";
import { z } from "zod";

export type ObjectSchema = {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
};

/** An operation's input or output as JSON Schema 2020-12, which MCP and OpenAPI 3.1 both use. */
export function jsonSchemaOf(operation: Operation, side: "input" | "output"): ObjectSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(operation[side], {
    io: side,
    // Outputs gain fields over time, and a client that checks them must not break when they do.
    override({ jsonSchema }) {
      if (side === "output" && jsonSchema.additionalProperties === false) {
        delete jsonSchema.additionalProperties;
      }
    },
  });
  return schema as ObjectSchema;
}
