import { coreFault } from "@keelson/core-contracts";
import { z } from "zod";
import type { Values } from "./expression.js";

const TYPES = {
  string: z.string(),
  number: z.number(),
  boolean: z.boolean(),
  list: z.array(z.json()),
  object: z.record(z.string(), z.json()),
};
type Type = keyof typeof TYPES;

const inferType = ({ type, default: usual }: { type?: Type; default?: unknown }) =>
  type ??
  (Object.keys(TYPES) as Type[]).find((one) => TYPES[one].safeParse(usual).success) ??
  "string";

export const WorkflowInput = z
  .strictObject({
    /** By default, the type of the default value, or else `string`. */
    type: z.enum(Object.keys(TYPES) as Type[]).optional(),
    /** An input with no default is required. */
    default: z.json().optional(),
    description: z.string().max(2000).optional(),
  })
  .refine(
    (input) => input.default == null || TYPES[inferType(input)].safeParse(input.default).success,
    {
      path: ["default"],
      error: "must be of its input's type",
    },
  )
  .nullable();
export type WorkflowInput = z.input<typeof WorkflowInput>;

/** Checks the given inputs and adds defaults. A command line gives only text, so other types are parsed from JSON. */
export function resolveInputs(
  declared: Readonly<Record<string, WorkflowInput>> = {},
  given: Values = {},
): Values {
  const stray = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  const names = Object.keys(declared).join(", ") || "none";
  if (stray !== undefined)
    throw coreFault("invalid_input", `The workflow has no input ${stray}. It has: ${names}.`);

  const entries = Object.entries(declared).map(([name, input]) => {
    const type = inferType(input ?? {});
    const value = Object.hasOwn(given, name) ? given[name] : input?.default;
    if (value === undefined)
      throw coreFault("invalid_input", `The workflow's input ${name} is required.`);
    if (value === null && input?.default === null) return [name, null];
    const read = TYPES[type].safeParse(
      typeof value === "string" && type !== "string" ? tryParseJson(value) : value,
    );
    if (read.success) return [name, read.data];
    throw coreFault(
      "invalid_input",
      `The workflow's input ${name} must be ${TYPE_DESCRIPTIONS[type]}.`,
    );
  });
  return Object.fromEntries(entries);
}

const TYPE_DESCRIPTIONS = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  list: 'a list, such as ["a", "b"]',
  object: 'an object, such as {"a": 1}',
};

function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
