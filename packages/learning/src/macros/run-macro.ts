import {
  type Caller,
  coreFault,
  mapStrings,
  parseJsonObject,
  type ToolArguments,
  type ToolDescription,
} from "@keelson/core-contracts";
import { type DetailedRunReport, runWorkflow, type WorkflowDeps } from "@keelson/workflows";
import type { LearningDeps } from "../deps.js";
import { learningFault } from "../faults.js";
import { normaliseWords } from "./following/named-values.js";
import { toWorkflow } from "./inline-children.js";
import { findMacro } from "./load-macros.js";
import { isPlainName } from "./mining/call-index.js";

interface ManualRun {
  readonly name: string;
  readonly project: string;
  readonly arguments?: ToolArguments;
  readonly said?: string;
  readonly attached?: boolean;
  readonly signal: AbortSignal;
}

/** Runs a macro as a workflow of its own, starting with its trigger call. */
export async function runMacro(
  deps: LearningDeps,
  agent: WorkflowDeps,
  caller: Caller,
  trial: ManualRun,
): Promise<DetailedRunReport> {
  const { name, project, arguments: given = {}, said = "" } = trial;
  // Definitions are compared only for tools that have been started.
  const tools = await deps.tools("all");
  const { macro, nested, demotion, isRead } = await findMacro(deps, caller, project, name);
  if (demotion)
    throw learningFault(
      "macro_demoted",
      `${name} is demoted. ${demotion.detail} See: keelson macro mine`,
    );

  const names = Object.keys(given);
  const odd = names.find((one) => !isPlainName(one));
  if (odd !== undefined)
    throw coreFault("invalid_input", `arguments has a name that a macro cannot pass on: ${odd}.`);
  const lacking = macro.body.takes.find((one) => !names.includes(one));
  if (lacking)
    throw coreFault("invalid_input", `arguments must have ${lacking}, for ${nested.after}.`);

  const words = normaliseWords(said);
  const start = {
    project,
    origin: macro.origin,
    workflow: toWorkflow(nested, isRead, names),
    inputs: {
      arguments: coerceArguments(tools.get(nested.after), given),
      said: words,
      lately: words,
    },
  };
  const account = await runWorkflow(agent, caller, start, trial);
  // A workflow's error quotes an expression. Here that was generated, and would mean nothing to a user.
  return mapStrings(account, (text, field) =>
    field === "error" && /gave nothing|cannot be worked out|must be a list|not a list/.test(text)
      ? MISMATCH
      : text,
  );
}

const MISMATCH = "It hands back, since a result lacks a value that it expected.";

/** A command line gives only text, so parse it as JSON for an argument that does not take text. */
function coerceArguments(tool: ToolDescription | undefined, given: ToolArguments): ToolArguments {
  const properties = (tool?.inputSchema.properties ?? {}) as Record<
    string,
    { type?: string | string[] }
  >;
  const typed = Object.entries(given).map(([name, value]) => {
    const isText = [properties[name]?.type ?? "string"].flat().includes("string");
    return [
      name,
      typeof value !== "string" || isText
        ? value
        : (parseJsonObject(`{"value":${value}}`)?.value ?? value),
    ];
  });
  return Object.fromEntries(typed);
}
