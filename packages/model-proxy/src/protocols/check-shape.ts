import { check, parse } from "@keelson/core-contracts";
import { z } from "zod";
import { createUnreadableFault } from "./protocol.js";

/* Requests and replies are checked and then used as they came, since a parsed copy would have its fields reordered. */

const compiled = new WeakMap<z.ZodType, z.ZodType>();

/** Every message of a history and every event of a stream comes here, so the schema is compiled, and nothing is copied. */
function hasShape(schema: z.ZodType, value: unknown): boolean {
  const quick = compiled.get(schema) ?? z.compile(schema);
  compiled.set(schema, quick);
  return z.validate(quick, value);
}

/** Throws `invalid_input` for a client's request of another shape. */
export function requireRequestShape(schema: z.ZodType, request: unknown): void {
  if (!hasShape(schema, request)) parse(schema, request);
}

/** Checks a provider's object, and returns it. */
export function requireShape<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): z.input<Schema> {
  const checked = hasShape(schema, value) ? undefined : check(schema, value);
  if (checked && !checked.ok) throw createUnreadableFault(checked.message);
  return value as z.input<Schema>;
}
