import { parseJsonObject } from "@keelson/core-contracts";
import { isCommandLine, isPatch } from "../admitting/secret-files.js";
import { flattenFields, type JsonField } from "../policy/fields.js";

/* Tells from an earlier call's arguments which files it may have written, without parsing its command line. */

const PATH_FIELD = /(?:path|^file|file_?name|^target_?file)$/i;
const CONTENT_FIELD =
  /^(?:contents?|text|file_?text|code(?:_?edit)?|new_?(?:str|string|text|source))$/i;
const MAY_WRITE =
  />(?!&|\s?\/dev\/null)|\b(?:curl|wget|aria2c|scp|tee|cp|mv|ln|install|rsync|sed|dd|apply_patch)\b/;
const MAX_NAMES = 300;

/** The arguments through which a call writes files. */
interface WritingArguments {
  readonly fields: readonly JsonField[];
  readonly commands: readonly JsonField[];
  readonly patches: readonly string[];
  /** The file of an edit tool, and the texts that go in it. */
  readonly path?: string;
  readonly contents: readonly JsonField[];
}

export function parseWritingArguments(given: string | undefined): WritingArguments {
  let fields: JsonField[] = [];
  try {
    fields = flattenFields(parseJsonObject(given ?? "") ?? {});
  } catch {
    // A call that nests so deeply was refused.
  }
  const select = (name: RegExp) => fields.filter(({ path }) => name.test(path.at(-1) ?? ""));
  const commands = fields.filter(({ path, text }) => isCommandLine(path.at(-1) ?? "", text));
  const contents = select(CONTENT_FIELD);
  return {
    fields,
    commands: commands.some(({ text }) => MAY_WRITE.test(text)) ? commands : [],
    patches: fields
      .map(({ text }) => text)
      .filter((text) => text.includes("*** Begin Patch") || isPatch(text)),
    path: contents.length > 0 ? select(PATH_FIELD)[0]?.text : undefined,
    contents,
  };
}

/** Lists every word that may be the name of a file that a call wrote. */
export function listWrittenNames(given: string | undefined): Set<string> {
  const { commands, patches, path = "" } = parseWritingArguments(given);
  const headers = patches.flatMap((patch) => patch.match(/^(?:\*\*\*|\+\+\+) .*/gm) ?? []);
  const words = [path, ...headers, ...commands.map(({ text }) => text)].flatMap(splitNames);
  const names = [...new Set(words)];
  // A file is named before or after a long here-document, and not in the middle of one.
  return new Set([...names.slice(0, MAX_NAMES), ...names.slice(-MAX_NAMES)]);
}

const splitNames = (text: string) => text.match(/[\p{L}\d_.-]+/gu) ?? [];

/** The word under which a file's name is listed. */
export const toWrittenName = (name: string) => splitNames(name).at(-1) ?? "";
