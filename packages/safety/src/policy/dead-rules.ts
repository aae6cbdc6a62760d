import { unwrapPattern } from "../shell/patterns.js";

/* A rule that can never match protects nothing, and looks as if it did. Each function says why one is dead, and what to write. */

/** A rule in Claude Code's form: a tool, and a pattern for its arguments. `get_(a|b)` is a glob's group. */
const CLAUDE_RULE = /^([\w*-]+)\((?![\w*-]+(?:\|[\w*-]+)+\)$)(.*)\)$/s;

/** For the name or the glob of an entry in `tools`. */
export function explainDeadTool(given: string): string | undefined {
  // A backslash makes a character part of a name.
  const glob = given.replace(/\\./g, "~").replace(/^(Bash|Read|Edit|Write|WebFetch) +\(/, "$1(");
  const [, tool, pattern = ""] = /^(Bash)[(:](.*?)\)?$/s.exec(glob) ?? CLAUDE_RULE.exec(glob) ?? [];
  if (tool)
    return `is a rule of Claude Code's, and no tool's name. Write ${translateRule(tool, pattern)}`;
  if (glob.startsWith("!"))
    return "starts with !, but a glob cannot be negated here. List the tools";
  if (/__\.\*|^\.\*$|^\^|\$$/.test(glob))
    return "is a regular expression. Write a glob, such as mcp__mail__*";
  const isBadList =
    /,/.test(glob.replace(/\{.*\}/, "")) || /\s[,|}]|[,|{]\s|\{[^,.{}]*\}|\{[^}]*$/.test(glob);
  return isBadList
    ? 'matches no tool. Write several names as "{Read,Grep}", with no spaces'
    : undefined;
}

function translateRule(tool: string, pattern: string): string {
  const quoted = JSON.stringify(pattern.replace(/^domain:/, ""));
  const format = (effect: string, rule: string) =>
    `${tool}: { effect: ${effect}, arguments: { ${rule} } }`;
  if (tool === "Bash")
    return `${format("exec", `command: { shell: { unlisted: allow, deny: [${quoted}] } }`)}, or list it under allow or ask`;
  if (pattern.startsWith("domain:"))
    return `${format("egress", `url: { hosts: [${quoted}] }`)} to allow only that host, or use never to keep it out`;
  if (/^(?:Read|Edit|Write)$/.test(tool))
    return `${format(tool === "Read" ? "read" : "write", `file_path: { except: [${quoted}], otherwise: deny }`)}, or use under to allow only a folder`;
  return `${tool} alone, with a rule under arguments`;
}

/** For an item of a shell rule's `allow`, `ask` or `deny`. */
export function explainDeadCommand(given: string): string | undefined {
  const inner = unwrapPattern(given);
  const pattern = inner ?? given;
  if (inner === undefined && /^[\w-]+\(|^Bash$|^mcp__/.test(given))
    return "must be a command, such as git push or Bash(git push:*). A rule for a tool goes in that tool's entry";
  if (/^(?::\*)?$/.test(pattern)) return "names no command";
  if (/^[\w-]+:\*\s+\S/.test(pattern))
    return "has :* after its program, but that stands for the arguments only at the end. Write a space and *";
  if (/\||&&|;|(?:^|\s)(?:&$|\d?[<>])/.test(pattern))
    return "has an operator, but each command of a line is judged by itself. List one command, or match the line with never";
  if (/["'`]|\$[\w({]/.test(pattern))
    return "has a quote or a variable, but words are matched after the shell has expanded them. Write the plain word, or *";
  return /^\w+=\S*\s/.test(pattern)
    ? "starts with a variable, which is judged apart from its command. List each by itself"
    : undefined;
}

/** For an item of `except`. */
export function explainDeadPath(glob: string): string | undefined {
  const [, tool = "", pattern] = CLAUDE_RULE.exec(glob) ?? [];
  if (/^[A-Z]/.test(tool)) return `must be the path alone, such as ${pattern}`;
  if (glob.startsWith("!")) return "starts with !, but a glob cannot be negated here";
  return /^\$[A-Z{]/.test(glob)
    ? "has a variable, which is not expanded. Use ~ for home, or . for the project"
    : undefined;
}

/** For an item of `under`. */
export const explainDeadFolder = (folder: string) =>
  explainDeadPath(folder) ??
  (/\*|\{.*,.*\}/.test(folder)
    ? "must be a folder, and no glob. It covers all that is below it"
    : undefined);

/** For an item of `known`. */
export const explainDeadValue = (value: string) =>
  /^(?:WebFetch\()?domain:/.test(value) ? "must be the host alone, such as example.com" : undefined;

/** For the checks of one argument, of which some have no effect beside others. */
export function explainDeadChecks(checks: Readonly<Record<string, unknown>>): string | undefined {
  const ignored =
    checks.shell && ["under", "except", "min", "max"].find((name) => checks[name] !== undefined);
  if (ignored)
    return `has ${ignored}, which does not apply to a command line. For paths, use reads or writes under shell`;
  return checks.known && checks.from === "end_user"
    ? "has known, which excuses nothing from from: end_user"
    : undefined;
}
