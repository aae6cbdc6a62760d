import { z } from "zod";

/*
 * What a macro does, as data. A path is JMESPath: `arguments.id`, `json.orders[*]` or `text` within a call, and `@` or
 * `price.total` within an item.
 */

/** A `word` is text with no space in it, which is how an id is told from a tool's apology. */
export const ValueType = z.enum(["word", "string", "number", "array", "object"]);
export type ValueType = z.infer<typeof ValueType>;

/** With `asText`, a number is passed on as text. */
const taken = { path: z.string(), type: ValueType, asText: z.literal(true).optional() };

const Binding = z.discriminatedUnion("from", [
  z.strictObject({ from: z.literal("constant"), value: z.json() }),
  z.strictObject({ from: z.literal("item"), ...taken }),
  /** The call that set the macro off. `plus` is for a page's number or offset. */
  z.strictObject({
    from: z.literal("call"),
    ...taken,
    plus: z.number().optional(),
  }),
  /** The latest call of another tool before that. */
  z.strictObject({
    from: z.literal("earlier"),
    tool: z.string(),
    ...taken,
  }),
]);
export type Binding = z.infer<typeof Binding>;

const Equal = z.strictObject({
  is: z.enum(["equal", "unequal"]),
  path: z.string(),
  value: z.union([z.string(), z.boolean()]),
});

/**
 * Which items of a list. One is `named` if the user has said the value at its path since the last write, which may have
 * dealt with whatever they said before. `namedOrAll` takes every item if they have never named one.
 */
const Pick = z.union([
  Equal,
  z.strictObject({ is: z.enum(["named", "namedOrAll"]), path: z.string() }),
  z.strictObject({ is: z.literal("first") }),
]);
export type Pick = z.infer<typeof Pick>;

/** About the call that set the macro off. */
const Condition = z.union([
  Equal,
  z.strictObject({ is: z.enum(["present", "absent"]), path: z.string() }),
  z.strictObject({ is: z.literal("below"), path: z.string(), limit: z.string() }),
]);
export type Condition = z.infer<typeof Condition>;

export const MacroStep = z.strictObject({
  tool: z.string(),
  with: z.record(z.string(), Binding),
  /** The list for each of whose items the tool is called. It is in an `earlier` tool's result, if one is named. */
  each: z.strictObject({ path: z.string(), earlier: z.string().optional() }).optional(),
  only: Pick.optional(),
  when: Condition.optional(),
});
export type MacroStep = z.infer<typeof MacroStep>;

export const Routine = z.strictObject({
  /** The tool whose result sets it off. */
  after: z.string(),
  steps: z.array(MacroStep),
});
export type Routine = z.infer<typeof Routine>;

/** A step that calls the macro's own tool again goes on for as long as its condition holds. */
export const isLoop = (after: string, { tool, each }: MacroStep) => tool === after && !each;

/** The most that one macro makes each time that it is set off, those of its children included. */
export const MAX_CALLS = 50;
