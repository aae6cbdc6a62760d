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

const typeOf = ({ type, default: usual }: { type?: Type; default?: unknown }) =>
  type ??
  (Object.keys(TYPES) as Type[]).find((one) => TYPES[one].safeParse(usual).success) ??
  "string";

export const Input = z
  .strictObject({
    /** That of its default, or else text. */
    type: z.enum(Object.keys(TYPES) as Type[]).optional(),
    /** Without one, it has to be given. */
    default: z.json().optional(),
    description: z.string().max(2000).optional(),
  })
  .refine(
    (input) => input.default == null || TYPES[typeOf(input)].safeParse(input.default).success,
    {
      path: ["default"],
      error: "must be of its input's type",
    },
  )
  .nullable();
export type Input = z.input<typeof Input>;

/** Every input, with its default where none was given. A command line gives only text, which is read as JSON where the type asks. */
export function inputsFor(
  declared: Readonly<Record<string, Input>> = {},
  given: Values = {},
): Values {
  const stray = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  const names = Object.keys(declared).join(", ") || "none";
  if (stray !== undefined)
    throw coreFault("invalid_input", `The workflow has no input ${stray}. It has: ${names}.`);

  const entries = Object.entries(declared).map(([name, input]) => {
    const type = typeOf(input ?? {});
    const value = Object.hasOwn(given, name) ? given[name] : input?.default;
    if (value === undefined)
      throw coreFault("invalid_input", `The workflow's input ${name} is required.`);
    if (value === null && input?.default === null) return [name, null];
    const read = TYPES[type].safeParse(
      typeof value === "string" && type !== "string" ? jsonIn(value) : value,
    );
    if (read.success) return [name, read.data];
    throw coreFault("invalid_input", `The workflow's input ${name} must be ${WANTED[type]}.`);
  });
  return Object.fromEntries(entries);
}

const WANTED = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  list: 'a list, such as ["a", "b"]',
  object: 'an object, such as {"a": 1}',
};

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
