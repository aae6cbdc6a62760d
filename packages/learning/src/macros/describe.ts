import { z } from "zod";
import type { Nested } from "./compile.js";
import type { Savings } from "./following/savings.js";
import type { IsRead } from "./following/scene.js";
import { LAST, LINES } from "./mining/fields.js";
import {
  type Binding,
  type Condition,
  isLoop,
  type MacroStep,
  type Pick,
  type Routine,
} from "./routine.js";

export const Outline = z.array(
  z.object({
    depth: z
      .int()
      .describe("How many children deep it stands, under the last call that is less so."),
    macro: z.string().describe("Whose step it is."),
    tool: z.string(),
    shape: z.enum(["once", "each", "until"]),
    asks: z.boolean().describe("It is no read."),
    how: z.string(),
  }),
);

/** Lists every call that a macro can make. A child's calls follow the call that triggers it. */
export function outlineOf(
  { name, after, steps, children }: Nested,
  isRead: IsRead,
  depth = 0,
): z.infer<typeof Outline> {
  return steps.flatMap((step) => {
    const { tool } = step;
    const shape = isLoop(after, step) ? "until" : step.each ? "each" : "once";
    const child = isRead(tool) && shape !== "until" && children.find((one) => one.after === tool);
    const own = {
      depth,
      macro: name,
      tool,
      shape,
      asks: !isRead(tool),
      how: stepInWords(after, step, isRead),
    } as const;
    return [own, ...(child ? outlineOf(child, isRead, depth + 1) : [])];
  });
}

export const stepsInWords = (outline: z.infer<typeof Outline>) =>
  outline.flatMap(({ depth, macro, how }, at) => {
    const lead = depth > (outline[at - 1]?.depth ?? 0) ? [`Then, as ${macro} does:`] : [];
    return [...lead, how].map((line) => "  ".repeat(depth) + line);
  });

export function stepInWords(after: string, step: MacroStep, isRead: IsRead): string {
  const { tool, each, only, when } = step;
  const given = Object.entries(step.with).map(([name, one]) => `${name} = ${sourceOf(after, one)}`);
  const loops = isLoop(after, step);
  const call = `${isRead(tool) ? "call" : "ask a person's approval, then call"} ${tool}${loops ? " again" : ""}`;
  const sentence = [
    when && `${loops ? "while" : "if"} ${conditionOf(after, when)}`,
    each && pickOf(placeOf(each.earlier ?? after, each.path), only),
    given.length > 0 ? `${call} with ${listOf(given)}` : call,
  ]
    .filter(Boolean)
    .join(", ");
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

export function summaryOf({ after, steps }: Routine): string {
  const calls = steps.map(
    (step) =>
      `${step.tool}${isLoop(after, step) ? " until it is done" : step.each ? " for items of a list" : ""}`,
  );
  return `After ${after}, calls ${listOf([...new Set(calls)])}.`;
}

export function savingsInWords({
  runs,
  turns,
  turnsSaved,
  callsMade,
  extraCalls,
}: Savings): string {
  const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? "" : "s"}`;
  const saved = turns > 0 ? ` and saved ${turnsSaved} of ${count(turns, "model turn")}` : "";
  return `In ${count(runs, "run")} that it was not mined from, it would have made ${callsMade} of the model's calls${saved}, with ${count(extraCalls, "extra call")}.`;
}

const listOf = (items: readonly string[]) => new Intl.ListFormat("en-GB").format(items);

function placeOf(tool: string, path: string): string {
  if (path === LINES) return `the lines of ${tool}'s result`;
  const [, holder, field] =
    /^(json|arguments)\.?(.*)$/.exec(path.replace(/\[\*?\]|\.\*/g, "").replace(LAST, ".last")) ??
    [];
  if (holder === "arguments")
    return field ? `the ${field} given to ${tool}` : `what was given to ${tool}`;
  return field ? `${field} in ${tool}'s result` : `${tool}'s result`;
}

function sourceOf(after: string, binding: Binding): string {
  if (binding.from === "constant") return JSON.stringify(binding.value);
  if (binding.from === "item") return binding.path === "@" ? "the item" : `its ${binding.path}`;
  if (binding.from === "earlier") return placeOf(binding.tool, binding.path);
  return placeOf(after, binding.path) + (binding.plus ? `, plus ${binding.plus}` : "");
}

const comparisonOf = ({ is, value }: Extract<Pick, { value: unknown }>) =>
  `is ${is === "equal" ? "" : "not "}${JSON.stringify(value)}`;

function pickOf(list: string, only: Pick | undefined): string {
  if (!only || only.is === "first") return `for ${only ? "the first" : "each"} item of ${list}`;
  const which = only.path === "@" ? "that" : `whose ${only.path}`;
  if ("value" in only) return `for each item of ${list} ${which} ${comparisonOf(only)}`;
  const otherwise = only.is === "namedOrAll" ? ", or for every item if they have named none" : "";
  return `for each item of ${list} ${which} the user has named${otherwise}`;
}

function conditionOf(after: string, when: Condition): string {
  const place = placeOf(after, when.path);
  if ("value" in when) return `${place} ${comparisonOf(when)}`;
  if (when.is === "below") return `${place} is below ${placeOf(after, when.limit)}`;
  return `${place} is ${when.is === "present" ? "set" : "empty"}`;
}
