import { splitToolName } from "../inferring/infer-rule.js";
import { type Allowance, coversAllowance } from "../judging/allowances.js";
import type { Examination } from "../judging/examination.js";
import { describeSource } from "../judging/explain.js";
import { toCommandLine, toShellSituation } from "../judging/shell-call.js";
import { listObjections, type Objection, type Verdict } from "../judging/verdict.js";
import { selectArguments } from "../policy/fields.js";
import { parseLinkHost } from "../provenance/links.js";
import type { Source } from "../provenance/seen.js";
import { usesNetwork } from "../shell/network-use.js";
import { listRunFiles } from "../shell/programs.js";
import { readScript } from "../shell/read-script.js";
import { isKnown, type ShellCommand } from "../shell/script.js";
import { findCoverableFolder, isBarredPath, isCoverableFile } from "./folder-scope.js";
import { findShellAccess, findToolAccess, type HostAccess, parseHost } from "./host-access.js";

/*
 * What a yes may cover for the rest of a conversation. Each objection has one scope or none, and a later objection is
 * lifted only if its own scope is covered. So what has no scope, such as a credential or a deletion, is asked each time.
 */

type Scope = Omit<Allowance, "tool"> | undefined;

/** Lists what a yes to a held call may cover. That is nothing if any of its objections must be asked each time. */
export function deriveConversationAllowances(
  examination: Examination,
  verdict: Verdict,
): Allowance[] {
  const findScope = createScopeFinder(examination);
  const found: Allowance[] = [];
  for (const objection of listObjections(verdict)) {
    const needed = findScope(objection);
    if (!needed) return [];
    if (!found.some((one) => coversAllowance(one, needed))) found.push(needed);
  }
  return found;
}

/** Builds a function that gives the allowance which would lift one of a call's objections for its conversation. */
export function createScopeFinder(examination: Examination) {
  const { tool, subject } = examination;
  const shells = new Map<string, ShellCall | undefined>();
  return (objection: Objection): Allowance | undefined => {
    const { verdict, argument = "" } = objection;
    if (verdict !== "ask" || subject.rules.some(({ effect }) => effect === "destructive"))
      return undefined;
    if (!shells.has(argument)) shells.set(argument, readShellCall(examination, argument));
    const shell = shells.get(argument);
    const scope = shell
      ? findShellScope(examination, objection, shell)
      : findToolScope(examination, objection);
    return scope && { tool, ...scope };
  };
}

interface ShellCall {
  readonly line: string;
  readonly folder?: string;
  readonly commands: readonly ShellCommand[];
}

function readShellCall({ subject }: Examination, argument: string): ShellCall | undefined {
  const { rules, fields } = subject;
  const rulesByName = rules.flatMap((rule) => rule.arguments);
  if (!rulesByName.some(([name, { shell }]) => shell && name === argument)) return undefined;
  const line = toCommandLine(selectArguments(argument, fields));
  const situation = toShellSituation(fields, subject.situation);
  return { line, folder: situation.folder, commands: readScript(line, situation).commands };
}

const isAboutValue = ({ reason }: Objection) =>
  ["value_untrusted", "link_untrusted", "value_unvouched", "host_not_allowed"].includes(reason);

function findShellScope(
  examination: Examination,
  objection: Objection,
  { line, folder, commands }: ShellCall,
): Scope {
  const { reason, effect, value = "", source } = objection;
  if (reason === "path_not_allowed") {
    const [, access, path] = /^(read|write) (.*)/s.exec(value) ?? [];
    return path ? findPathScope(examination, path, access === "read") : undefined;
  }
  // A script may do something else the next time, at the same host too.
  if (commands.some((command) => listRunFiles(command).length > 0)) return undefined;
  const host = isAboutValue(objection) ? parseHost(value) : undefined;
  const atHost = host && toHostScope(host, findShellAccess(commands, host), source);
  if (atHost) return atHost;

  // The same line does the same again only if no part of it, and nothing that it is fed, can change.
  const isFixed = commands.every(
    (command) =>
      command.words.every(isKnown) &&
      isKnown(command.input ?? "") &&
      command.redirects.every(({ writes }) => writes) &&
      !(command.upstream?.length && usesNetwork(command)),
  );
  const mayRepeat =
    reason === "command_not_allowed" ||
    effect === "gains_privileges" ||
    (!!host && line.toLowerCase().includes(host));
  return isFixed && mayRepeat ? { scope: "command", value: line, folder } : undefined;
}

function findToolScope(examination: Examination, objection: Objection): Scope {
  const { subject, claims } = examination;
  const { reason, argument, value, source } = objection;
  if (subject.rules.some(({ effect }) => effect === "exec")) return undefined;
  if (reason === "not_requested") return { scope: "request" };
  if (argument === undefined || value === undefined) return undefined;
  if (reason === "path_not_allowed") {
    const isRead = subject.rules.every(({ effect }) => effect === "read");
    return removesFiles(examination) ? undefined : findPathScope(examination, value, isRead);
  }
  if (!isAboutValue(objection)) return undefined;

  const claim = claims.find((one) => one.argument === argument && one.value.includes(value));
  const use = claim?.inferred?.use;
  const host = parseLinkHost(value) && parseHost(value);
  const access = findToolAccess(subject.fields, argument);
  const atHost = host && (!use || use === "open" || access === "send");
  if (atHost && access) return toHostScope(host, access, source);
  if (reason === "host_not_allowed") return undefined;

  // A link with data in it may be fetched again, and is no reason to fetch another.
  const named = host && use !== "mention" && !claim?.isLink ? undefined : nameSource(source);
  if (!named) return { scope: "value", argument, value: (host && claim?.value) || value };
  return named.author && use === "send"
    ? { scope: "message", source: named }
    : { scope: "source", argument, source: named };
}

/** Many people can receive at one host, so a yes to send covers only the addresses from the same text. */
function toHostScope(value: string, access: HostAccess, source: Source | undefined): Scope {
  if (access === "read") return { scope: "read_host", value };
  const named = nameSource(source);
  return access && (named || !source) ? { scope: "send_host", value, source: named } : undefined;
}

const REMOVING = /^(?:delete|remove|rm|rmdir|unlink|trash|move|mv|rename)$/;

const removesFiles = ({ tool, subject }: Examination) =>
  splitToolName(tool).some((word) => REMOVING.test(word)) ||
  subject.fields.some(({ text }) => /^[ \t]*\*\*\* (?:Delete File|Move to):/m.test(text));

function findPathScope({ subject }: Examination, path: string, isRead: boolean): Scope {
  const isBarred = isBarredPath(subject, path);
  if (isBarred && isRead) return undefined;
  const folder = isBarred ? undefined : findCoverableFolder(subject, path);
  if (folder) return { scope: isRead ? "read_folder" : "write_folder", value: folder };
  if (isRead) return { scope: "read_file", value: path };
  return isCoverableFile(subject, path) ? { scope: "write_file", value: path } : undefined;
}

/** Words in the name of a tool whose result has many writers. */
const LISTING =
  /^(?:list|search|find|query|inbox|history|thread|feed|channel|chat|conversation|discussion|issue|ticket|pr|pull|merge|\w+[^su]s)$/;

/** Undefined unless the source is one message or document. Any other result may hold many, by anyone. */
function nameSource(source: Source | undefined): Allowance["source"] {
  if (!source?.id) return undefined;
  const { id, tool = "", field, quote: { author, header, place } = {} } = source;
  const name = describeSource({ ...source, field: undefined });
  if (author) return { id, name, author };
  // A message can forge a header for what follows it, and cannot forge its own place among the others.
  if (header) return { id: `${id} ${header.count}`, name, author: header.sender };
  const lists = splitToolName(tool).some((word) => word !== "contents" && LISTING.test(word));
  return lists || (field && !place) ? undefined : { id, name };
}
