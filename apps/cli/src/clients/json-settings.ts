import { isDeepStrictEqual } from "node:util";
import { coreFault } from "@keelson/core-contracts";
import {
  applyEdits,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  printParseErrorCode,
} from "jsonc-parser";

export interface JsonSettings {
  get(path: JSONPath): unknown;
  /** Reads a list. A missing list reads as empty. */
  list(path: JSONPath): unknown[];
  /** Sets a value, or removes it if `value` is undefined. */
  set(path: JSONPath, value: unknown): void;
  /** Removes a value, and each container that this leaves empty. */
  remove(path: JSONPath): void;
  text(): string;
}

/** Parses a client's JSON settings, which may have comments. An edit changes only the lines that it must. */
export function parseJsonSettings(file: string, original: string): JsonSettings {
  let text = original.trim() === "" ? "{}\n" : original;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent[0] === " " ? indent.length : 4,
  };
  const refusal = (what: string) =>
    coreFault("file_unusable", `${what} Nothing was changed: correct it first.`);

  function get(path: JSONPath): unknown {
    const errors: ParseError[] = [];
    let value: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split("\n").length;
      throw refusal(`${file}:${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
    }
    for (const [depth, step] of path.entries()) {
      if (value === undefined) break;
      if (
        typeof value !== "object" ||
        value === null ||
        Array.isArray(value) !== (typeof step === "number")
      ) {
        throw refusal(
          `${file}: ${path.slice(0, depth).join(".") || "the whole"} must be ${typeof step === "number" ? "a list" : "an object"}.`,
        );
      }
      value = (value as Record<string | number, unknown>)[step];
    }
    return value;
  }

  function set(path: JSONPath, value: unknown): void {
    if (isSameJson(get(path), value)) return;
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
    if (value !== undefined && !isSameJson(get(path), value))
      throw refusal(`${file} has ${path[0]} twice.`);
  }

  return {
    get,
    set,
    text: () => text,
    list(path) {
      get([...path, 0]);
      return (get(path) ?? []) as unknown[];
    },
    remove(path) {
      if (get(path) === undefined) return;
      const around = path.slice(0, -1);
      if (around.length > 0 && Object.keys(get(around) as object).length === 1) this.remove(around);
      else set(path, undefined);
    },
  };
}

/**
 * Turns a change to JSON settings into a function on the file's text. If no setting changes, the
 * text is returned byte for byte.
 */
export function createJsonEdit(file: string, change: (settings: JsonSettings) => void) {
  return (text: string) => {
    const settings = parseJsonSettings(file, text);
    const before = settings.text();
    change(settings);
    return settings.text() === before ? text : settings.text();
  };
}

const isSameJson = (a: unknown, b: unknown) =>
  isDeepStrictEqual(structuredClone(a), structuredClone(b));
