import type { ParsedScript, Word, WordPart } from "unbash";
import { isKnown, UNKNOWN } from "./script.js";

export interface Expansions {
  variable(name: string): string;
  /** What a `$(…)` prints. */
  output(script: ParsedScript | undefined): string;
}

const MAX_WORDS = 200;
const MAX_LENGTH = 500_000;

/** Expands a word into the arguments that the shell would pass. */
export function expand(word: Pick<Word, "value" | "parts">, known: Expansions): string[] {
  // Marks where the shell would split the word.
  const BREAK = "\x01";
  let words = [""];
  for (const part of word.parts ?? [{ type: "Literal", value: word.value } as WordPart]) {
    const isSplit = /^(Simple|Parameter|Command)Expansion$/.test(part.type);
    const text = expandPart(part, known).replaceAll(BREAK, UNKNOWN);
    const choices =
      part.type === "BraceExpansion"
        ? expandBraces(part.text)
        : [isSplit ? text.replace(/\s+/g, BREAK) : text];
    words = words.flatMap((start) => choices.map((choice) => start + choice));
    if (words.length > MAX_WORDS || words.length * (words[0]?.length ?? 0) > MAX_LENGTH)
      return [UNKNOWN];
  }
  const isQuoted = word.parts?.some(({ type }) => type.endsWith("Quoted")) ?? true;
  return words.flatMap((one) => one.split(BREAK)).filter((one) => isQuoted || one !== "");
}

/** Expands a word where the shell does no splitting, as in an assignment. */
export const expandWhole = (word: Pick<Word, "value" | "parts">, known: Expansions) =>
  word.parts?.map((part) => expandPart(part, known)).join("") ?? word.value;

function expandPart(part: WordPart, known: Expansions): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(inner, known)).join("");
    case "SimpleExpansion":
      return known.variable(part.text.slice(1));
    case "ParameterExpansion": {
      const { operation, prefix, index, parameter } = part;
      const value = prefix || index ? UNKNOWN : known.variable(parameter);
      if (
        !operation ||
        (operation.type === "Default" && operation.operator.endsWith("-") && value !== "")
      )
        return value;
      const isPlainEnding =
        operation.type === "Remove" &&
        operation.operator === "%" &&
        /^\.(\w+|\*)$/.test(operation.operand.text);
      return isPlainEnding && isKnown(value) ? value.replace(/(?<=[^./])\.\w+$/, "*") : UNKNOWN;
    }
    case "CommandExpansion":
      return known.output(part.script);
    case "ProcessSubstitution":
      return "/dev/fd/63";
    case "ArithmeticExpansion":
      return "*";
    case "BraceExpansion":
      return part.text;
    default:
      return UNKNOWN;
  }
}

function expandBraces(braces: string): string[] {
  const inner = braces.slice(1, -1);
  if (/^\d+\.\.\d+$/.test(inner)) return ["*"];
  return /^[\w./~*,@:=+-]*$/.test(inner) && inner.includes(",") ? inner.split(",") : [UNKNOWN];
}
