import { basename } from "node:path";
import { extractPaths, isOnOnePath, mayReach, resolvePath } from "../paths/paths.js";
import { flattenFields, type JsonField, selectArguments } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { altersTrees, listNamedPaths, listWrittenPaths, readsTrees } from "../shell/file-use.js";
import { readScript } from "../shell/read-script.js";
import {
  getProgram,
  isKnown,
  listOperands,
  type ShellCommand,
  showUnknowns,
} from "../shell/script.js";
import { isNarrowPattern } from "../shell/searches.js";
import { INTERPRETERS } from "../shell/wrappers.js";
import type { CallSituation } from "../situation.js";
import { toCommandLine, toShellSituation } from "./shell-call.js";
import type { Objection } from "./verdict.js";

/*
 * Keeps agents away from Keelson's own data, policy and command. No policy can turn this off, so
 * for an unlisted tool it guesses which arguments are paths or commands.
 */

const PROGRAM = /(?:^|\/)(?:keelson(?:-[a-z-]+\.js|\.js|\.cmd)?|@keelson\/cli)(?:@[\w.^~-]+)?$/i;
const IN_CODE =
  /\bkeelson(?:\.js)?["',\s\]]+\[?["']?(?:approve|release|settle|workflow|skill|component|schedule|promotion|project|console|allow|guard|policy|key|entity|channel|runs|uninstall|install|accept|remember|trust|edit|correct|supersede|sync)\b/;
/** A laptop's file in a sync folder, whose words the next sync takes for the user's. */
const SYNC_FILE = /(?:^|[/\\])keelson-sync[/\\][^/\\]*\.jsonl/i;
const VARIABLE = /\$\{?KEELSON_(?:KEY|DATABASE_URL|POLICY|TALLY)\b|\bKEELSON_(?:GUARD|POLICY)=/;
const COMMAND_NAMES = ["command", "cmd", "script"];
const PATH_NAME = /path|file|dir|folder|cwd|src|source|dest|target|uri|url|patch/i;
const PROSE_NAME =
  /^(content|text|body|(old|new)_?(string|text|source)|prompt|query|pattern|description|message)$/i;

const mayRunCode = (rules: readonly Rule[]) =>
  rules.length === 0 || rules.some(({ effect, infer }) => effect === "exec" || infer);

/** The arguments that are read as command lines, for a tool with these rules. */
export function listCommandArguments(rules: readonly Rule[]): string[] {
  const declared = rules.flatMap((rule) =>
    rule.arguments.filter(([, { shell }]) => shell).map(([name]) => name),
  );
  return [...new Set([...declared, ...(mayRunCode(rules) ? COMMAND_NAMES : [])])];
}

export function protectKeelson(
  tool: string,
  rules: readonly Rule[],
  fields: readonly JsonField[],
  situation: CallSituation,
): Objection[] {
  const objection = (argument: string, value: string): Objection => ({
    verdict: "deny",
    reason: "keelson_protected",
    argument,
    value,
  });
  const own = resolveProtectedPaths(situation);
  const mayRun = mayRunCode(rules);

  for (const name of listCommandArguments(rules)) {
    const line = toCommandLine(selectArguments(name, fields));
    const touched =
      line &&
      (VARIABLE.exec(line)?.[0] ??
        readScript(line, toShellSituation(fields, situation))
          .commands.map((command) => findProtectedUse(command, own, situation))
          .find(Boolean));
    if (touched) return [objection(name, touched)];
  }

  const writes = rules.length === 0 || rules.some(({ effect }) => effect !== "read");
  const takesTree =
    rules.some(({ effect }) => effect === "destructive") ||
    (/grep|search_file_content|read_many/i.test(tool) &&
      !isNarrowToolSearch(fields) &&
      !worksAboveHome(own, situation));
  for (const { path, text } of own.isEmpty ? [] : fields) {
    const name = path.at(-1) ?? "";
    if (mayRun && name === "code" && mentionsKeelson(text, own))
      return [objection(name, "Keelson's home folder or command")];
    for (const one of PROSE_NAME.test(name) ? [] : extractPaths(text)) {
      const mayBePath =
        PATH_NAME.test(name) || one !== text || /^[~./]|^[a-z]:\\|^[^\s/]+\/\S+$/i.test(one);
      if (!mayBePath) continue;
      // A server may start relative paths from a folder of its own, such as the user's home.
      const fromHome = resolvePath(one, { ...situation, folder: situation.home }).find((place) =>
        reachesProtectedPath(place, own, false, false),
      );
      const reached =
        fromHome ??
        resolvePath(one, situation).find((place) =>
          reachesProtectedPath(place, own, writes, takesTree),
        );
      if (reached) return [objection(path[0] ?? "", reached)];
    }
  }
  return [];
}

/** Whether a request other than a tool call, such as one for an MCP resource, names Keelson's own data or command. */
export const touchesKeelson = (request: object, situation: CallSituation) =>
  protectKeelson("", [], flattenFields(request), { ...situation, keelsonFiles: [] }).length > 0;

interface ProtectedPaths {
  readonly isEmpty: boolean;
  /** Locations that no call may name. */
  readonly hidden: readonly string[];
  /** Locations that a call may read but not change. */
  readonly fixed: readonly string[];
}

function resolveProtectedPaths(situation: CallSituation): ProtectedPaths {
  const { keelsonHome, keelsonData = [], keelsonFiles = [] } = situation;
  const resolveAll = (paths: readonly string[]) =>
    paths.flatMap((path) => resolvePath(path, situation));
  let hidden: string[] | undefined;
  let fixed: string[] | undefined;
  // These are lazy, because resolving them reads the disk and most calls have no path in them.
  return {
    isEmpty: keelsonHome === undefined && keelsonData.length + keelsonFiles.length === 0,
    get hidden() {
      hidden ??= resolveAll([keelsonHome ?? [], keelsonData].flat());
      return hidden;
    },
    get fixed() {
      fixed ??= resolveAll(keelsonFiles);
      return fixed;
    },
  };
}

const reachesProtectedPath = (
  place: string,
  { hidden, fixed }: ProtectedPaths,
  writes: boolean,
  takesTree: boolean,
) =>
  (writes && SYNC_FILE.test(place)) ||
  [...hidden, ...(writes ? fixed : [])].some((target) =>
    (takesTree ? isOnOnePath : mayReach)(place, target),
  );

/** Whether a search tool is asked for ordinary words, and for few lines around them. */
const isNarrowToolSearch = (fields: readonly JsonField[]) =>
  selectArguments("pattern", fields).some(({ text }) => isNarrowPattern(text)) &&
  !fields.some(
    ({ path: [name = ""], text }) =>
      (/^(?:-[ABC]|context|before|after)$/.test(name) && text.length > 1) ||
      (/multiline|invert/i.test(name) && text === "true"),
  );

/** Someone who works in the folder above Keelson's home has to be able to search it. */
function worksAboveHome({ hidden }: ProtectedPaths, situation: CallSituation): boolean {
  const [root = ""] = resolvePath(situation.root ?? ".", situation);
  return hidden.some((home) => isOnOnePath(root, home));
}

function mentionsKeelson(code: string, { hidden }: ProtectedPaths): boolean {
  const names = hidden.map((home) => (basename(home).startsWith(".") ? basename(home) : home));
  return (
    IN_CODE.test(code) ||
    code.includes("KEELSON_HOME") ||
    names.some((name) =>
      code
        .split(name)
        .slice(1)
        .some((rest) => !/^[\w-]/.test(rest)),
    )
  );
}

/**
 * Returns the part of a command that touches Keelson, if any. The `keelson` command acts as the
 * owner, so an agent may run none of its subcommands.
 */
function findProtectedUse(
  command: ShellCommand,
  own: ProtectedPaths,
  situation: CallSituation,
): string | undefined {
  const { words, folders, input = "" } = command;
  const isInterpreter = INTERPRETERS.test(getProgram(words));
  const isRunner = isInterpreter || /^(pnpm|yarn)$/.test(getProgram(words));
  const started = [
    words[0] ?? "",
    ...(isRunner
      ? listOperands(words, ["-C", "--dir", "--filter", "-r", "--import"]).slice(0, 1)
      : []),
  ];
  const asksForHelp = words.length === 2 && /^--(help|version)$/.test(words[1] ?? "");
  if (started.some((word) => PROGRAM.test(word)) && !asksForHelp)
    return showUnknowns(words.join(" "));
  if (isInterpreter && mentionsKeelson([...words, input].join(" "), own)) return getProgram(words);

  const written = new Set(listWrittenPaths(command));
  const readsTree = readsTrees(command) && !worksAboveHome(own, situation);
  for (const path of new Set([...written, ...listNamedPaths(command)])) {
    if (!isKnown(path) && mentionsKeelson(path, own)) return showUnknowns(path);
    const writes = written.has(path);
    const places = (isKnown(path) ? folders : []).flatMap((folder) =>
      resolvePath(path, { ...situation, folder: isKnown(folder) ? folder : situation.home }),
    );
    const takesTree = writes ? altersTrees(command) : readsTree && /^[/~.]/.test(path);
    const reached = places.find((place) => reachesProtectedPath(place, own, writes, takesTree));
    if (reached) return reached;
  }
  return undefined;
}
