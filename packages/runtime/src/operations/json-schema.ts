import { Id, type Operation } from "@keelson/core-contracts";
import { z } from "zod";

/** The JSON Schema of an object. */
export type ObjectSchema = {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
};

const ID_PATTERN = z.toJSONSchema(Id).pattern;

/**
 * Converts an operation's input or output to JSON Schema 2020-12, which MCP and OpenAPI 3.1 use.
 * `forModel` leaves out the bounds that tell a model nothing, since each character costs tokens.
 */
export function toJsonSchema(
  operation: Operation,
  side: "input" | "output",
  { forModel = false } = {},
): ObjectSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(operation[side], {
    io: side,
    override({ jsonSchema }) {
      if (forModel) {
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
        delete jsonSchema.maxLength;
        if (jsonSchema.pattern === ID_PATTERN) delete jsonSchema.pattern;
        delete jsonSchema.propertyNames;
      }
      // Outputs gain fields over time, and a client that checks them must not break when they do.
      if (side === "output" && jsonSchema.additionalProperties === false) {
        delete jsonSchema.additionalProperties;
      }
    },
  });
  return schema as ObjectSchema;
}
