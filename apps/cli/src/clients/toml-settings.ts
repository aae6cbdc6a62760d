import { isDeepStrictEqual } from "node:util";
import { coreFault, getErrorMessage } from "@keelson/core-contracts";
import { parse, stringify, TomlError } from "smol-toml";

type TomlTable = Record<string, unknown>;

export function parseToml(file: string, text: string): TomlTable {
  try {
    return structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
  } catch (cause) {
    const place = cause instanceof TomlError ? `${file}:${cause.line}` : file;
    const message = `${place}: ${getErrorMessage(cause).split("\n")[0]}. Nothing was changed: correct it first.`;
    throw coreFault("file_unusable", message, { cause });
  }
}

/**
 * Sets these fields in the table `[under.name]`, or removes the table if `fields` is undefined. No
 * library keeps TOML's comments, so the table's lines are cut out and written again at the end. The
 * result is parsed to check that nothing else changed.
 */
export function setTomlTable(
  file: string,
  text: string,
  [under, name]: [string, string],
  fields?: TomlTable,
): string {
  const { [under]: siblings = {}, ...rest } = parseToml(file, text);
  const { [name]: existing, ...others } = siblings as TomlTable;
  const wanted = fields && { ...(existing as TomlTable), ...fields };
  if (isDeepStrictEqual(wanted, existing)) return text;

  const header = new RegExp(
    String.raw`^\s*\[\s*${under}\s*\.\s*["']?${name.replace(/[^\w-]/g, "\\$&")}["']?\s*[.\]]`,
  );
  const kept = text
    .split(/(?=^[ \t]*\[[^\n=]*\][ \t]*(?:#.*)?$)/m)
    // Comments at the end of a table introduce the next one.
    .map((table) => (header.test(table) ? getTrailingComments(table) : table))
    .join("");
  const added = wanted ? stringify({ [under]: { [name]: wanted } }).trim() : "";
  const joined = [kept.trimEnd(), added].filter(Boolean).join("\n\n");
  const changed = joined && `${joined}\n`.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");

  const expected = { ...rest, [under]: { ...others, ...(wanted && { [name]: wanted }) } };
  if (isDeepStrictEqual(tryParseToml(changed, under), expected)) return changed;
  const message = `${file} writes ${under} inline. Nothing was changed: give each server a [${under}.NAME] table first.`;
  throw coreFault("file_unusable", message);
}

function getTrailingComments(table: string): string {
  const lines = table.split(/(?<=\n)/);
  return lines
    .slice(lines.findLastIndex((line) => /^\s*[^#\s]/.test(line)) + 1)
    .join("")
    .trimStart();
}

function tryParseToml(text: string, under: string) {
  try {
    return { [under]: {}, ...parseToml("", text) };
  } catch {
    return undefined;
  }
}
