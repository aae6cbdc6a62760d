import { parseJsonObject, type ToolCall } from "@keelson/core-contracts";
import { flattenFields } from "../policy/fields.js";
import type { DraftedBinding, DraftedTool } from "./draft-policy.js";
import { type IdField, listIdFields, listIdNouns } from "./id-fields.js";

/** A call in a recorded run or, with `text`, its result. */
export interface SurveyedStep {
  readonly call: ToolCall;
  readonly text?: string;
  readonly isError?: boolean;
}

/** An id that a lookup has returned. */
interface Found extends IdField {
  readonly tool: string;
}

/** One value that a call gave as an id, and the lookups that had returned it by then. */
interface IdUse {
  readonly run: number;
  readonly sources: readonly Found[];
}

interface ToolSurvey {
  readonly names: Set<string>;
  readonly uses: Map<string, IdUse[]>;
}

/** Fewer runs could agree by chance. */
const MIN_RUNS = 5;
/** Some runs go wrong, and those are what a binding is for. */
const MIN_SHARE = 0.9;
const MAX_SOURCES = 2;

const toFieldKey = ({ tool, selector }: Found) => `${tool}.${selector}`;

/** Lists the tools that some runs have called, and binds each id to the lookups that it came from. */
export function surveyRuns(runs: readonly (readonly SurveyedStep[])[]): DraftedTool[] {
  const tools = new Map<string, ToolSurvey>();
  const doubted = new Set<string>();

  for (const [run, steps] of runs.entries()) {
    const found = new Map<string, Map<string, Found>>();
    for (const step of steps) {
      if (step.text === undefined) noteCall(tools, step.call, run, found);
      for (const one of listReturnedIds(step)) {
        if (!one.isAssigned) doubted.add(toFieldKey(one));
        // A result that repeats what it was asked vouches for nothing.
        else if (!step.call.arguments.includes(one.value))
          found.set(one.value, (found.get(one.value) ?? new Map()).set(toFieldKey(one), one));
      }
    }
  }

  return [...tools]
    .map(([name, { names, uses }]) => ({
      name,
      arguments: [...names].sort(),
      bindings: [...uses].flatMap(
        ([argument, all]) => proposeBinding(argument, all, doubted) ?? [],
      ),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function listReturnedIds({ call: { name: tool, arguments: given }, text, isError }: SurveyedStep) {
  // A source is written as tool.field, so any other name could be read as another tool's.
  if (text === undefined || !/^[\w-]{1,100}$/.test(tool)) return [];
  const seen = {
    kind: "result",
    origin: "external",
    tool,
    arguments: given,
    text,
    isError,
  } as const;
  return listIdFields(seen).map((one): Found => ({ ...one, tool }));
}

function noteCall(
  tools: Map<string, ToolSurvey>,
  { name: tool, arguments: given }: ToolCall,
  run: number,
  found: ReadonlyMap<string, ReadonlyMap<string, Found>>,
) {
  const survey: ToolSurvey = tools.get(tool) ?? { names: new Set(), uses: new Map() };
  tools.set(tool, survey);
  const args = parseJsonObject(given) ?? {};
  for (const name of Object.keys(args)) survey.names.add(name);
  for (const { path, text, isEmpty } of listFields(args)) {
    const [argument, nouns] = [path.join("."), listIdNouns(tool, path.at(-1) ?? "")];
    if (isEmpty || nouns.length === 0 || !/^[\w.]{1,100}$/.test(argument)) continue;
    const sources = [...(found.get(text)?.values() ?? [])].filter((one) =>
      one.nouns.some((noun) => nouns.includes(noun)),
    );
    const uses = survey.uses.get(argument) ?? [];
    survey.uses.set(argument, uses);
    uses.push({ run, sources });
  }
}

/** A call that nests too deeply was refused, and shows nothing. */
function listFields(args: object) {
  try {
    return flattenFields(args);
  } catch {
    return [];
  }
}

/** Takes the lookup that explains most of the values, and another if too many runs are left unexplained. */
function proposeBinding(
  argument: string,
  uses: readonly IdUse[],
  doubted: ReadonlySet<string>,
): DraftedBinding | undefined {
  const countRuns = (some: readonly IdUse[]) => new Set(some.map(({ run }) => run)).size;
  const runs = countRuns(uses);
  const from: Found[] = [];
  let unexplained = uses;
  while (from.length < MAX_SOURCES) {
    const best = findCommonest(
      unexplained.flatMap(({ sources }) => sources),
      doubted,
    );
    if (!best) return undefined;
    from.push(best);
    unexplained = unexplained.filter(({ sources }) =>
      sources.every((one) => toFieldKey(one) !== toFieldKey(best)),
    );
    const agreeing = runs - countRuns(unexplained);
    if (agreeing >= Math.max(MIN_RUNS, runs * MIN_SHARE)) return { argument, from, agreeing, runs };
  }
  return undefined;
}

function findCommonest(sources: readonly Found[], doubted: ReadonlySet<string>): Found | undefined {
  const counts = new Map<string, number>();
  for (const key of sources.map(toFieldKey))
    if (!doubted.has(key)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const [best] = [...counts].sort(([, a], [, b]) => b - a);
  return sources.find((one) => toFieldKey(one) === best?.[0]);
}
