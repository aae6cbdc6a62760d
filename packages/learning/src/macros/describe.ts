import { z } from "zod";
import type { NestedRoutine } from "./compile.js";
import type { IsRead } from "./following/macro-state.js";
import type { Savings } from "./following/savings.js";
import { LAST, LINES } from "./mining/call-index.js";
import {
  type Binding,
  type ItemFilter,
  isLoop,
  type MacroStep,
  type Routine,
  type StepCondition,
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
export function buildOutline(
  { name, after, steps, children }: NestedRoutine,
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
      how: describeStep(after, step, isRead),
    } as const;
    return [own, ...(child ? buildOutline(child, isRead, depth + 1) : [])];
  });
}

export const describeOutline = (outline: z.infer<typeof Outline>) =>
  outline.flatMap(({ depth, macro, how }, at) => {
    const lead = depth > (outline[at - 1]?.depth ?? 0) ? [`Then, as ${macro} does:`] : [];
    return [...lead, how].map((line) => "  ".repeat(depth) + line);
  });

export function describeStep(after: string, step: MacroStep, isRead: IsRead): string {
  const { tool, each, only, when } = step;
  const given = Object.entries(step.with).map(
    ([name, one]) => `${name} = ${describeBinding(after, one)}`,
  );
  const loops = isLoop(after, step);
  const call = `${isRead(tool) ? "call" : "ask a person's approval, then call"} ${tool}${loops ? " again" : ""}`;
  const sentence = [
    when && `${loops ? "while" : "if"} ${describeCondition(after, when)}`,
    each && describeFilter(describePath(each.earlier ?? after, each.path), only),
    given.length > 0 ? `${call} with ${formatList(given)}` : call,
  ]
    .filter(Boolean)
    .join(", ");
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

export function describeRoutine({ after, steps }: Routine): string {
  const calls = steps.map(
    (step) =>
      `${step.tool}${isLoop(after, step) ? " until it is done" : step.each ? " for items of a list" : ""}`,
  );
  return `After ${after}, calls ${formatList([...new Set(calls)])}.`;
}

export function describeSavings({ runs, turns, turnsSaved, callsMade, extraCalls }: Savings) {
  const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? "" : "s"}`;
  const saved = turns > 0 ? ` and saved ${turnsSaved} of ${count(turns, "model turn")}` : "";
  return `In ${count(runs, "run")} that it was not mined from, it would have made ${callsMade} of the model's calls${saved}, with ${count(extraCalls, "extra call")}.`;
}

const formatList = (items: readonly string[]) => new Intl.ListFormat("en-GB").format(items);

function describePath(tool: string, path: string): string {
  if (path === LINES) return `the lines of ${tool}'s result`;
  const [, holder, field] =
    /^(json|arguments)\.?(.*)$/.exec(path.replace(/\[\*?\]|\.\*/g, "").replace(LAST, ".last")) ??
    [];
  if (holder === "arguments")
    return field ? `the ${field} given to ${tool}` : `what was given to ${tool}`;
  return field ? `${field} in ${tool}'s result` : `${tool}'s result`;
}

function describeBinding(after: string, binding: Binding): string {
  if (binding.from === "constant") return JSON.stringify(binding.value);
  if (binding.from === "item") return binding.path === "@" ? "the item" : `its ${binding.path}`;
  if (binding.from === "earlier") return describePath(binding.tool, binding.path);
  return describePath(after, binding.path) + (binding.plus ? `, plus ${binding.plus}` : "");
}

const describeComparison = ({ is, value }: Extract<ItemFilter, { value: unknown }>) =>
  `is ${is === "equal" ? "" : "not "}${JSON.stringify(value)}`;

function describeFilter(list: string, only: ItemFilter | undefined): string {
  if (!only || only.is === "first") return `for ${only ? "the first" : "each"} item of ${list}`;
  const which = only.path === "@" ? "that" : `whose ${only.path}`;
  if ("value" in only) return `for each item of ${list} ${which} ${describeComparison(only)}`;
  const otherwise = only.is === "namedOrAll" ? ", or for every item if they have named none" : "";
  return `for each item of ${list} ${which} the user has named${otherwise}`;
}

function describeCondition(after: string, when: StepCondition): string {
  const place = describePath(after, when.path);
  if ("value" in when) return `${place} ${describeComparison(when)}`;
  if (when.is === "below") return `${place} is below ${describePath(after, when.limit)}`;
  return `${place} is ${when.is === "present" ? "set" : "empty"}`;
}
