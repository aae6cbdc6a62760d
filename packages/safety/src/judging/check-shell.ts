import { createForbiddenPathFinder } from "../paths/paths.js";
import type { PathRule, ShellRule } from "../policy/definition.js";
import type { JsonField } from "../policy/fields.js";
import { isLoopback, parseUrl } from "../provenance/links.js";
import { altersTrees, listNamedPaths, listWrittenPaths, readsTrees } from "../shell/file-use.js";
import { listAddresses, sendsData, usesNetwork } from "../shell/network-use.js";
import { matchesAllowPattern, matchStopPattern } from "../shell/patterns.js";
import { readScript } from "../shell/read-script.js";
import { isKnown, type ShellCommand, showUnknowns } from "../shell/script.js";
import { checkEffects } from "./check-effects.js";
import { checkForCredentials } from "./check-outgoing.js";
import { isKnownValue, isListedHost, parseDestinationHost } from "./destinations.js";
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
  const sending = commands.filter(
    (command) => usesNetwork(command) && checkNetwork(found, check, command, line),
  );
  if (sending.length > 0) checkForCredentials(found, check.rule.id, argument, line);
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

/** Checks where a command connects to. Returns false if it stays on this machine. */
function checkNetwork(
  found: PolicyFindings,
  check: ArgumentCheck,
  command: ShellCommand,
  line: string,
) {
  const { name: argument, rule, otherwise: verdict, hosts, from } = check;
  const { words, input = "" } = command;
  const addresses = listAddresses(command);
  const distant = addresses.filter(
    (address) => !isLoopback(parseUrl(address.replace(":\0", ":1"))?.hostname ?? ""),
  );
  if (addresses.length > 0 && distant.length === 0) return false;

  const text = showUnknowns([...words, input].join(" "));
  found.outgoing.push({ rule: rule.id, argument, text });
  const hasUnknownHost = distant.some(
    (address) =>
      /^(?:\w+:\/\/)?[^/]*\0/.test(address) &&
      (sendsData(command) || address.split("\0").length > 2),
  );
  const object = (about: Pick<Objection, "value" | "detail">) =>
    found.objections.push({
      verdict,
      reason: "host_not_allowed",
      rule: rule.id,
      argument,
      ...about,
    });
  if (hosts ? distant.length === 0 || !words.every(isKnown) : from && hasUnknownHost)
    object({ value: line, detail: "its host cannot be told" });
  for (const address of distant.map(showUnknowns)) {
    const host = parseDestinationHost(address);
    if (hosts && !(host && isListedHost(check, host))) object({ value: host ?? address });
    if (from && from !== "end_user" && !isKnownValue(check, address))
      found.claims.push({ verdict, rule: rule.id, argument, value: address, from });
  }
  return true;
}
