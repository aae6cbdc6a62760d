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

/** A client's JSON file, comments allowed. A change touches only its own lines. */
export function jsonSettings(file: string, original: string) {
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

  /** Undefined removes it. */
  function set(path: JSONPath, value: unknown): void {
    if (isSame(get(path), value)) return;
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
    if (value !== undefined && !isSame(get(path), value))
      throw refusal(`${file} has ${path[0]} twice.`);
  }

  return {
    get,
    set,
    text: () => text,
    list(path: JSONPath): unknown[] {
      get([...path, 0]);
      return (get(path) ?? []) as unknown[];
    },
    /** Removes a value, and each container that this leaves empty. */
    remove(path: JSONPath): void {
      if (get(path) === undefined) return;
      const around = path.slice(0, -1);
      if (around.length > 0 && Object.keys(get(around) as object).length === 1) this.remove(around);
      else set(path, undefined);
    },
  };
}

/** A change to a file's text, which leaves an untouched one exactly as it was. */
export function changingJson(
  file: string,
  change: (settings: ReturnType<typeof jsonSettings>) => void,
) {
  return (text: string) => {
    const settings = jsonSettings(file, text);
    const before = settings.text();
    change(settings);
    return settings.text() === before ? text : settings.text();
  };
}

const isSame = (a: unknown, b: unknown) =>
  isDeepStrictEqual(structuredClone(a), structuredClone(b));
