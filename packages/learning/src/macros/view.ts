import { toIso } from "@keelson/core-contracts";
import { countMacroTurns } from "@keelson/runs";
import { z } from "zod";
import type { LearningDeps } from "../deps.js";
import {
  buildOutline,
  describeOutline,
  describeRoutine,
  describeSavings,
  Outline,
} from "./describe.js";
import { Savings } from "./following/savings.js";
import { toWorkflow } from "./inline-children.js";
import type { LoadedMacro } from "./load-macros.js";
import { Demotion, Guidance, MacroStatus } from "./macro.js";
import { readMacroStages } from "./stages.js";

const SAVED_DAYS = 30;

export const MacroSummary = z.object({
  id: z.string(),
  name: z.string(),
  version: z.string(),
  status: MacroStatus,
  demotion: Demotion.optional(),
  after: z.string().describe("The tool whose result sets it off."),
  summary: z.string(),
  captures: z
    .enum(["calls", "hints", "plan"])
    .describe("Calls alone, with hints, or with the plan too."),
  writes: z.boolean().describe("It has a call that is no read, and asks before that."),
  promotion: z.string().optional().describe("The stage that this version's promotion is at."),
  saved: z
    .object({ runs: z.int(), turns: z.int(), calls: z.int() })
    .optional()
    .describe(
      `The turns that it has taken in the model's place in the last ${SAVED_DAYS} days, with their calls.`,
    ),
  wouldSave: z.string(),
  savings: Savings.describe("Of its own steps, in replay. Its children have theirs."),
});

export const MacroView = MacroSummary.extend({
  steps: z.array(z.string()).describe("Every call, with its children's indented."),
  outline: Outline.describe("The same, as data."),
  ...Guidance.shape,
  children: z.array(z.string()),
  skills: z.array(z.string()).describe("As NAME@VERSION."),
  entities: z.array(z.string()).describe("Whose runs it came from."),
  minedFrom: z.int().describe("How many verified runs."),
  examples: z.array(z.string()).describe("Some of those."),
  validatedAt: z.iso.datetime(),
  workflow: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("With its children inlined, unless it is demoted."),
});

/** Summarises a macro as `macro_list` shows it, without its production figures. */
export function toMacroSummary({
  macro: { id, version, body },
  demotion,
  nested,
  isRead,
}: LoadedMacro): z.infer<typeof MacroSummary> {
  const hasWrites = ({ steps, children }: typeof nested): boolean =>
    steps.some(({ tool }) => !isRead(tool)) || children.some(hasWrites);
  return {
    id,
    name: body.name,
    version,
    status: demotion ? "demoted" : "validated",
    demotion,
    after: body.after,
    summary: body.summary ?? describeRoutine(body),
    writes: hasWrites(nested),
    captures: body.plan.length > 0 ? "plan" : body.hints.length > 0 ? "hints" : "calls",
    wouldSave: describeSavings(body.savings),
    savings: body.savings,
  };
}

/** Describes a macro as `macro_show` shows it, without its production figures. */
export function toMacroView(loaded: LoadedMacro): z.infer<typeof MacroView> {
  const { macro, nested, isRead, demotion } = loaded;
  const outline = buildOutline(nested, isRead);
  const { hints, plan, skills, entities, minedFrom, examples, validatedAt, takes } = macro.body;
  return {
    ...toMacroSummary(loaded),
    steps: describeOutline(outline),
    outline,
    hints,
    plan,
    minedFrom,
    examples,
    children: nested.children.map(({ name }) => name).filter((name) => name !== nested.name),
    skills: skills.map(({ name, version }) => `${name}@${version}`),
    entities: Object.keys(entities),
    validatedAt: toIso(validatedAt),
    workflow: demotion ? undefined : toWorkflow(nested, isRead, takes),
  };
}

/** Adds how each of a project's macros has done in production. */
export async function addProductionRecords<Summary extends z.infer<typeof MacroSummary>>(
  deps: LearningDeps,
  project: string,
  macros: readonly Summary[],
): Promise<Summary[]> {
  const stages = await readMacroStages(deps, project);
  const taken = await countMacroTurns(deps, {
    project,
    since: deps.now() - SAVED_DAYS * 86_400_000,
  });
  return macros.map((macro) => {
    const own = taken.get(macro.id);
    return {
      ...macro,
      promotion: stages.get(`${macro.id}@${macro.version}`)?.stage,
      saved: own && { ...own, runs: own.runs.size },
    };
  });
}
