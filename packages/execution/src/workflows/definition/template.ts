import { mapStrings } from "@keelson/core-contracts";
import { ExpressionError, evaluate, type Values } from "./expression.js";

/** It ends at the first `}}` that is outside quotes, and is not the start of a longer run of braces. */
const SLOT = /\$\{\{((?:'[^']*'|`[^`]*`|"[^"]*"|(?!\$\{\{)[^'`"])*?)\}\}(?!\})/g;

/** Text and expressions by turns, starting and ending with text. */
const piecesOf = (template: string) =>
  template.includes("${{") ? template.split(SLOT) : [template];

/** The expressions in a value's strings. It throws if one is never closed. */
export function expressionsIn(value: unknown): string[] {
  const found: string[] = [];
  mapStrings(value, (text) => {
    for (const [at, piece] of piecesOf(text).entries()) {
      if (at % 2 === 1) found.push(piece);
      else if (piece.includes("${{")) throw new Error("it has a ${{ that no }} closes");
    }
    return text;
  });
  return found;
}

/** What its author wrote, apart from the expressions. */
export function literalsIn(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(literalsIn);
  if (value === undefined) return [];
  return piecesOf(`${value}`).filter((piece, at) => at % 2 === 0 && piece.trim() !== "");
}

/** A field that may be written bare or as one `${{ }}`. */
export function bare(expression: string): string {
  const [before, inside, after, ...more] = piecesOf(expression.trim());
  return inside !== undefined && before === "" && after === "" && more.length === 0
    ? inside
    : expression;
}

function required(expression: string, values: Values): unknown {
  const value = evaluate(expression, values);
  if (value !== null) return value;
  throw new ExpressionError(
    `${expression.trim()} gave nothing. Check it, or add a default, as in: || ''`,
  );
}

/** What is put in is never read again, so a result cannot bring an expression with it. */
export const fillText = (template: string, values: Values) =>
  piecesOf(template)
    .map((piece, at) => (at % 2 === 0 ? piece : required(piece, values)))
    .map((piece) => (typeof piece === "string" ? piece : JSON.stringify(piece)))
    .join("");

/** A string that is one expression and nothing else becomes its value, of whatever type. */
export function fill(template: unknown, values: Values): unknown {
  if (typeof template === "string")
    return bare(template) === template || template !== template.trim()
      ? fillText(template, values)
      : required(bare(template), values);
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  if (typeof template !== "object" || template === null) return template;
  return Object.fromEntries(
    Object.entries(template).map(([name, item]) => [name, fill(item, values)]),
  );
}
