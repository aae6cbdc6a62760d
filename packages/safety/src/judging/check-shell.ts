import { createForbiddenPathFinder } from "../paths/paths.js";
import type { PathRule, ShellRule } from "../policy/definition.js";
import type { JsonField } from "../policy/fields.js";
import { altersTrees, listNamedPaths, listWrittenPaths, readsTrees } from "../shell/file-use.js";
import { matchesAllowPattern, matchStopPattern } from "../shell/patterns.js";
import { readScript } from "../shell/read-script.js";
import { isKnown, type ShellCommand, showUnknowns } from "../shell/script.js";
import { checkEffects } from "./check-effects.js";
import { checkNetwork } from "./check-network.js";
import { checkScripts } from "./check-scripts.js";
import type { ArgumentCheck, PolicyFindings } from "./examination.js";
import { isUnheld } from "./is-unheld.js";
import { toCommandLine } from "./shell-call.js";
import type { Objection } from "./verdict.js";

type Objector = (objection: Omit<Objection, "rule" | "argument">) => void;

export function checkShell(
  found: PolicyFindings,
  check: ArgumentCheck,
  rule: ShellRule,
  fields: readonly JsonField[],
): void {
  const { name: argument, situation } = check;
  const object: Objector = (objection) =>
    found.objections.push({ rule: check.rule.id, argument, ...objection });
  const line = toCommandLine(fields);
  const script = readScript(line, situation);
  const { commands, settings, doubts } = script;
  checkEffects(found, check, rule, script, line);

  const [doubt] = doubts;
  if (doubt)
    object({
      verdict: rule.unlisted === "deny" ? "deny" : "ask",
      reason: "command_unreadable",
      value: line,
      detail: doubt,
    });
  // A variable such as PATH or GIT_PAGER changes what an allowed command runs.
  for (const setting of settings) checkWords(object, rule, [setting], line);

  // Without a `writes` rule, a redirection would let any allowed command write anywhere.
  const writes = rule.writes ?? (rule.unlisted === "allow" ? undefined : { under: [] });
  const checkWrites = writes && createPathCheck(object, check, writes, line, "write");
  const checkReads = rule.reads && createPathCheck(object, check, rule.reads, line, "read");
  for (const command of commands) {
    const listed = isUnheld(check.rule, command.words) ? { ...rule, ask: [] } : rule;
    if (command.words.length > 0) checkWords(object, listed, command.words, line);
    checkWrites?.(listWrittenPaths(rule.writes ? command : { ...command, words: [] }), command);
    checkReads?.(listNamedPaths(command), command);
  }
  checkNetwork(found, check, rule, script, line);
  checkScripts(found, check, rule, script, line);
}

function checkWords(
  object: Objector,
  rule: ShellRule,
  words: readonly string[],
  line: string,
): void {
  const text = words.join(" ");
  // If a word is unknown until run time, object to the whole line. An allowance for the partial
  // command would cover whatever filled the gap.
  const value = isKnown(text) ? text : line;
  const matches = (verdict: "deny" | "ask") =>
    (rule[verdict] ?? []).flatMap((pattern) => {
      const match = matchStopPattern(pattern, words);
      return match
        ? {
            verdict: match === "does" ? verdict : ("ask" as const),
            detail: `it ${match === "does" ? "is" : "may be"} ${pattern}`,
          }
        : [];
    });
  const stopped = [...matches("deny"), ...matches("ask")];
  for (const match of stopped) object({ reason: "command_not_allowed", value, ...match });
  if (
    stopped.length > 0 ||
    rule.unlisted === "allow" ||
    rule.allow?.some((pattern) => matchesAllowPattern(pattern, words))
  )
    return;
  object({ verdict: rule.unlisted, reason: "command_not_allowed", value });
}

function createPathCheck(
  object: Objector,
  { situation, otherwise }: ArgumentCheck,
  rule: PathRule,
  line: string,
  access: "read" | "write",
) {
  const mustBeKnown = access === "write" || rule.under !== undefined;
  const findForbiddenPath = createForbiddenPathFinder(rule, situation);
  return (paths: readonly string[], command: ShellCommand) => {
    // The verb is part of the value, so an allowance to read a file does not cover removing it.
    const verb = access === "write" && altersTrees(command) ? "remove or alter" : access;
    for (const given of new Set(paths)) {
      const path = mustBeKnown ? given : given.replace(/(?<=\/[^/]*)\0/g, "*");
      for (const folder of /^[/~]/.test(path) ? ["/"] : command.folders) {
        if (isKnown(path) && isKnown(folder)) {
          const stray = findForbiddenPath(
            path,
            folder,
            access === "read" && readsTrees(command) && /^[/~.]./.test(`${path}/`),
          );
          if (stray)
            object({ verdict: otherwise, reason: "path_not_allowed", value: `${verb} ${stray}` });
        } else if (mustBeKnown) {
          const detail = `where ${showUnknowns(path)} leads is only known when it runs`;
          object({ verdict: "ask", reason: "command_unreadable", value: line, detail });
        }
      }
    }
  };
}
