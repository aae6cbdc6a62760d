import { allows, getErrorMessage, type ToolArguments } from "@keelson/core-contracts";
import { borrowRules } from "../inferring/borrow-rules.js";
import { checkInferred } from "../inferring/check-inferred.js";
import { INFERRED, inferRule, type ToolHints } from "../inferring/infer-rule.js";
import { isNamesake } from "../inferring/is-namesake.js";
import { flattenFields, type JsonField, selectArguments } from "../policy/fields.js";
import { type Policy, type Rule, usesInference } from "../policy/policy.js";
import type { CallSituation } from "../situation.js";
import { addQuotas } from "./add-quotas.js";
import { checkArgument } from "./check-argument.js";
import { checkLimits } from "./check-limits.js";
import { checkMarks } from "./check-marks.js";
import { checkOutgoing } from "./check-outgoing.js";
import { checkRequired } from "./check-required.js";
import type { Examination, PolicyFindings } from "./examination.js";
import { protectKeelson } from "./protect-keelson.js";
import { addDialect, toShellSituation } from "./shell-call.js";

/** A tool call to judge. */
export interface Call extends ToolHints {
  readonly name: string;
  readonly arguments?: ToolArguments;
  /**
   * The tool's name on its own server, if that differs. Rules for the alias can restrict the call,
   * but never permit it.
   */
  readonly alias?: string;
  /** That server's name. Rules for `mcp__SERVER__TOOL`, as Claude Code names the tool, can restrict the call too. */
  readonly server?: string;
}

/** Lists the entries for each of a call's names, those for its own name first. */
export const listRules = (policy: Policy, call: Call): readonly Rule[] =>
  call.alias === undefined && !call.server
    ? policy.rulesFor(call.name)
    : [...new Set(listNames(call).flatMap(policy.rulesFor))];

const listNames = ({ name, alias, server }: Call) =>
  [name, alias ?? [], server ? `mcp__${server}__${alias ?? name}` : []].flat();

const MAX_CHARACTERS = 2_000_000;
const MAX_FIELDS = 20_000;

/**
 * The first half of `judge`: checks a call against every policy entry that matches. An entry can
 * only add objections, so the order of entries never matters.
 */
export function examine(policy: Policy, call: Call, given: CallSituation = {}): Examination {
  const situation = addDialect(call.name, given);
  const listed = policy.rulesFor(call.name);
  const rules = listRules(policy, call);
  const isInferred = usesInference(policy, call.name);
  const found: Examination = {
    tool: call.name,
    subject: { rules: [], fields: [], situation },
    rule: listed[0]?.id ?? (isInferred ? INFERRED : undefined),
    objections: [],
    claims: [],
    marks: [],
    requests: [],
    outgoing: [],
    quotas: [],
  };
  const { objections } = found;

  if (!allows(situation.grant?.tools ?? "all", call.name))
    objections.push({ verdict: "deny", reason: "not_granted" });
  if (listed.length === 0 && !isInferred) {
    const { unlisted } = policy.definition;
    const isLeft = unlisted === "client" && situation.hasClient !== false;
    if (!isLeft)
      objections.push({ verdict: unlisted === "deny" ? "deny" : "ask", reason: "no_rule_matches" });
  }
  // These are kept apart from `rules`, where listing a tool would lift what guards an unlisted one.
  const written = [...rules, ...checkProjects(found, policy, call, situation)];
  for (const rule of written) checkTool(found, rule);

  let fields: JsonField[];
  try {
    fields = listBoundedFields(call.arguments);
  } catch (error) {
    objections.push({
      verdict: "deny",
      reason: "invalid_arguments",
      detail: getErrorMessage(error),
    });
    return found;
  }
  objections.unshift(...protectKeelson(call.name, rules, fields, situation));
  objections.push(...checkLimits(call.name, fields, situation));
  checkMarks(found, call.name, rules, fields, situation);
  const inShell = toShellSituation(fields, situation);

  const inferred =
    isInferred || isNamesake(policy, listed, fields)
      ? inferRule(call.alias ?? call.name, fields, call)
      : undefined;
  const borrowed = inferred && borrowRules(inferred, fields);
  found.subject.fields = fields;
  found.subject.rules.push(...written, ...(borrowed ? [borrowed] : []));
  for (const rule of found.subject.rules) {
    checkRequired(found, rule, call.arguments);
    addQuotas(found, rule, fields);
    const sourced = new Set<JsonField>();
    for (const [name, argumentRule] of rule.arguments) {
      const selected = selectArguments(name, fields);
      const where = argumentRule.shell ? inShell : situation;
      const check = { tool: call.name, rule, name, situation: where, ...argumentRule };
      checkArgument(found, check, selected);
      if (argumentRule.from || argumentRule.hosts) for (const field of selected) sourced.add(field);
    }
    if (inferred && rule === borrowed) {
      // Only a tool that runs things is sure to take its `command` for a shell's.
      const commands = inferred.effect === "exec" ? sourced : new Set<JsonField>();
      const others = fields.filter((field) => !commands.has(field));
      const tool = call.alias ?? call.name;
      checkInferred(found, { ...inferred, tool, fields: others, situation }, [...commands]);
    } else if (rule.effect === "egress" && (!rule.infer || inferred?.effect === "read"))
      checkOutgoing(found, rule, fields, sourced);
  }
  return found;
}

/** Applies each project's `unlisted`, and returns the entries that the projects have for the call. */
function checkProjects(
  { objections }: PolicyFindings,
  policy: Policy,
  call: Call,
  { projects = [] }: CallSituation,
): Rule[] {
  return projects.flatMap((project) => {
    const findRules = (name: string) => policy.listProjectRules(project, name);
    const verdict = policy.definition.projects?.[project]?.unlisted;
    if (verdict && findRules(call.name).length === 0)
      objections.push({ verdict, reason: "no_rule_matches", detail: `in project ${project}` });
    return [...new Set(listNames(call).flatMap(findRules))];
  });
}

function checkTool(
  { objections, requests }: PolicyFindings,
  { id: rule, verdict, effect, requested, infer, arguments: named }: Rule,
) {
  if (verdict === "deny") objections.push({ verdict, reason: "rule_forbids", rule });
  if (verdict === "ask") objections.push({ verdict, reason: "rule_asks", rule });
  if (!verdict && !infer && effect !== "read" && effect !== "write" && named.length === 0) {
    objections.push({ verdict: "ask", reason: "effect_needs_approval", rule });
  }
  if (requested) requests.push({ rule, words: requested });
}

function listBoundedFields(args: ToolArguments | undefined): JsonField[] {
  const fields = flattenFields(args);
  if (fields.length > MAX_FIELDS) throw new Error("A call may have at most 20,000 values.");
  if (fields.reduce((sum, { text }) => sum + text.length, 0) > MAX_CHARACTERS) {
    throw new Error("A call may have at most 2 million characters.");
  }
  return fields;
}
