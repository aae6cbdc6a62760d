import { z } from "zod";

/*
 * What a macro does, as data. A path is JMESPath: `arguments.id`, `json.orders[*]` or `text` within a call, and `@` or
 * `price.total` within an item.
 */

/** A `word` is text with no space in it. That tells an id from a message such as "Sorry, not found". */
export const ValueType = z.enum(["word", "string", "number", "array", "object"]);
export type ValueType = z.infer<typeof ValueType>;

/** With `asText`, a number is passed on as text. */
const taken = { path: z.string(), type: ValueType, asText: z.literal(true).optional() };

const Binding = z.discriminatedUnion("from", [
  z.strictObject({ from: z.literal("constant"), value: z.json() }),
  z.strictObject({ from: z.literal("item"), ...taken }),
  /** A value from the trigger call. `plus` increments a page number or an offset. */
  z.strictObject({ from: z.literal("call"), ...taken, plus: z.number().optional() }),
  /** A value from another tool's latest call before the trigger. */
  z.strictObject({ from: z.literal("earlier"), tool: z.string(), ...taken }),
]);
export type Binding = z.infer<typeof Binding>;

const Equal = z.strictObject({
  is: z.enum(["equal", "unequal"]),
  path: z.string(),
  value: z.union([z.string(), z.boolean()]),
});

/**
 * Selects items of a list. `named` takes an item if the user has said its value at `path` since the
 * last write, because that write may have dealt with what they said before. `namedOrAll` does the
 * same, but takes every item if the user has never named one.
 */
const ItemFilter = z.union([
  Equal,
  z.strictObject({ is: z.enum(["named", "namedOrAll"]), path: z.string() }),
  z.strictObject({ is: z.literal("first") }),
]);
export type ItemFilter = z.infer<typeof ItemFilter>;

/** A test on the trigger call. */
const StepCondition = z.union([
  Equal,
  z.strictObject({ is: z.enum(["present", "absent"]), path: z.string() }),
  z.strictObject({ is: z.literal("below"), path: z.string(), limit: z.string() }),
]);
export type StepCondition = z.infer<typeof StepCondition>;

export const MacroStep = z.strictObject({
  tool: z.string(),
  with: z.record(z.string(), Binding),
  /** Calls the tool for each item of this list. The list is in the trigger's result, or in the `earlier` tool's. */
  each: z.strictObject({ path: z.string(), earlier: z.string().optional() }).optional(),
  only: ItemFilter.optional(),
  when: StepCondition.optional(),
});
export type MacroStep = z.infer<typeof MacroStep>;

export const Routine = z.strictObject({
  /** The tool whose result triggers the routine. */
  after: z.string(),
  steps: z.array(MacroStep),
});
export type Routine = z.infer<typeof Routine>;

/** Whether a step calls the trigger's tool again. Such a step repeats while its condition holds. */
export const isLoop = (after: string, { tool, each }: MacroStep) => tool === after && !each;

/** The most calls that a macro makes each time it is triggered, including its children's calls. */
export const MAX_CALLS = 50;
