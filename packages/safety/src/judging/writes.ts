import { MARKS } from "../admitting/mark.js";
import { isCommandLine, isPatch } from "../admitting/secret-files.js";
import { resolvePath } from "../paths/paths.js";
import type { JsonField } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import { splitIdentifier } from "../provenance/words.js";
import { listWrittenPaths } from "../shell/file-use.js";
import { readScript } from "../shell/read-script.js";
import { getProgram, isKnown, type ShellCommand } from "../shell/script.js";
import type { CallSituation } from "../situation.js";
import { toCommandLine, toShellSituation } from "./shell-call.js";

/** Text that a call would store, as far as its arguments tell. */
export interface Write {
  readonly argument: string;
  readonly text: string;
  /** The files that it goes to. Empty if it goes elsewhere, or they cannot be told. */
  readonly paths: readonly string[];
  /** The text takes the place of all that the file has. */
  readonly replacesFile?: boolean;
}

const PATH_FIELD = /(?:path|^file|file_?name|^uri|^target|^destination)s?$/i;
/** What is looked for, or said about the call, is not stored. */
const UNSTORED_FIELD =
  /^(?:old|search|find|pattern|description|instruction|explanation|justification|message|commit|prompt|title)/i;
const OVERWRITING_VERB = /^(?:write|update|put|set|edit|replace|patch|save|apply|upsert)$/;
/** An agent's own list of things to do, which no program reads a secret from. */
const TO_DO_TOOL = /^(?:TodoWrite|TaskUpdate|write_todos|update_plan)$/;
const PATCH_HEADER = /^(?:\*\*\* (?:Add|Update) File: |\+\+\+ (?:b\/)?)(.*)/;

/** Lists what a call would store. A tool that the policy does not describe is judged by its arguments' names. */
export function listWrites(
  tool: string,
  rules: readonly Rule[],
  fields: readonly JsonField[],
  situation: CallSituation,
): Write[] {
  if (TO_DO_TOOL.test(tool)) return [];
  const getName = ({ path }: JsonField) => path.at(-1) ?? "";
  const shells = rules.flatMap((rule) => rule.arguments.filter(([, { shell }]) => shell));
  const isCommand = (field: JsonField) =>
    isCommandLine(getName(field), field.text) ||
    shells.some(([name]) => name === field.path.join("."));
  const commands = fields.filter(isCommand);
  const places = fields.filter((field) => PATH_FIELD.test(getName(field)));
  const isEdit = fields.some(({ path }) =>
    path.some((name) => /^(?:old|new|edit|insert)/i.test(name)),
  );
  const overwrites = splitIdentifier(tool).some((word) => OVERWRITING_VERB.test(word));

  const others = fields.flatMap((field): Write[] => {
    const { text, path, parents } = field;
    const [argument = ""] = path;
    if (text.search(MARKS) === -1 || isCommand(field) || UNSTORED_FIELD.test(getName(field)))
      return [];
    if (isPatch(text)) return listPatchWrites(argument, text);
    // Where a call has several files, each one's path is beside its text.
    const beside = places.filter((place) => place.parents.at(-1) === parents.at(-1));
    const paths = (beside.length > 0 ? beside : places).map((place) => place.text);
    const isWholeValue = text.replace(MARKS, "").trim() === "";
    if (paths.length === 0 && !overwrites && !isWholeValue && getName(field) !== "code") return [];
    return [{ argument, text, paths, replacesFile: !isEdit && !/append/i.test(tool) }];
  });
  return [...others, ...listShellWrites(commands, toShellSituation(fields, situation))];
}

/** The lines that a patch adds, file by file. */
export function listPatchWrites(argument: string, patch: string): Write[] {
  const files: { path: string; lines: string[] }[] = [];
  for (const line of patch.split("\n")) {
    const path = PATCH_HEADER.exec(line)?.[1]?.trim();
    if (path) files.push({ path, lines: [] });
    else if (line.startsWith("+")) files.at(-1)?.lines.push(line.slice(1));
  }
  return files.map(({ path, lines }) => ({ argument, text: lines.join("\n"), paths: [path] }));
}

/** A command that searches for a text, or puts it in a commit's or an issue's message. */
const onlyQuotes = ({ words }: ShellCommand) =>
  /^(?:[ef]?grep|rg|ag|test|\[)$/.test(getProgram(words)) ||
  (/^(?:git|gh)$/.test(getProgram(words)) &&
    words.some((word) => /^(?:commit|grep|log|tag|pr|issue)$/.test(word)));

/** A pipe or a variable may carry a text from one command to another, so it may go to any file that the line writes. */
function listShellWrites(fields: readonly JsonField[], situation: CallSituation): Write[] {
  const argument = fields[0]?.path[0];
  if (argument === undefined) return [];
  const { commands, settings } = readScript(toCommandLine(fields), situation);
  const paths = commands.flatMap((command) =>
    listWrittenPaths(command).flatMap((path) =>
      command.folders.flatMap((folder) =>
        isKnown(folder + path) ? resolvePath(path, { ...situation, folder }) : path,
      ),
    ),
  );
  const isOnlyShown = commands.every(
    (command) =>
      onlyQuotes(command) ||
      /^(?:echo|printf|cat|cd|head|tail|wc|)$/.test(getProgram(command.words)),
  );
  const toWrite = (text: string) => ({ argument, text, paths: [...new Set(paths)] });

  return commands
    .flatMap((command): Write[] => {
      const { words, input = "" } = command;
      const program = getProgram(words);
      if (program === "apply_patch") return listPatchWrites(argument, input || (words[1] ?? ""));
      const onlyPrints = /^(?:echo|printf|cat)$/.test(program);
      const isQuoted = isOnlyShown || commands.some(onlyQuotes);
      if (onlyQuotes(command) || (onlyPrints && isQuoted && paths.length === 0)) return [];
      return [toWrite([words.join(" "), ...words, input].join("\n"))];
    })
    .concat(settings.map(toWrite));
}
