import { mapStrings } from "@keelson/core-contracts";
import { ExpressionError, evaluate, type Values } from "./expression.js";

const OPENING = "${{";

/** Finds the `}}` that ends an expression: outside its quotes, and after its own braces have closed. */
function findExpressionEnd(template: string, from: number): number | undefined {
  const marks = /(['"`])(?:(?!\1)[^\\]|\\.)*\1|\$\{\{|['"`{}]/gs;
  marks.lastIndex = from;
  let depth = 0;
  for (const { 0: mark, index } of template.matchAll(marks)) {
    if (mark === "{") depth += 1;
    else if (mark === "}" && depth > 0) depth -= 1;
    else if (mark === "}" && template[index + 1] === "}") return index;
    // Another begins, or a quote is never closed.
    else if (mark === OPENING || /^['"`]$/.test(mark)) break;
  }
  return undefined;
}

/** Splits into text and expressions alternately, starting and ending with text. An unclosed expression is text. */
function splitTemplate(template: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; ; ) {
    const start = template.indexOf(OPENING, from);
    const end = start === -1 ? undefined : findExpressionEnd(template, start + OPENING.length);
    if (end === undefined) return [...pieces, template.slice(from)];
    pieces.push(template.slice(from, start), template.slice(start + OPENING.length, end));
    from = end + 2;
  }
}

/** Lists the expressions in a value's strings. Throws if one is never closed. */
export function listExpressions(value: unknown): string[] {
  const found: string[] = [];
  mapStrings(value, (text) => {
    for (const [at, piece] of splitTemplate(text).entries()) {
      if (at % 2 === 1) found.push(piece);
      else if (piece.includes(OPENING)) throw new Error("it has a ${{ that no }} closes");
    }
    return text;
  });
  return found;
}

/** Lists the text that a value's author wrote around its expressions. */
export function listLiterals(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(listLiterals);
  if (value === undefined) return [];
  return splitTemplate(`${value}`).filter((piece, at) => at % 2 === 0 && piece.trim() !== "");
}

/** Removes the `${{ }}` around a field that may be written with or without it. */
export function unwrapExpression(expression: string): string {
  const [before, inside, after, ...more] = splitTemplate(expression.trim());
  return inside !== undefined && before === "" && after === "" && more.length === 0
    ? inside
    : expression;
}

function evaluateRequired(expression: string, values: Values): unknown {
  const value = evaluate(expression, values);
  if (value !== null) return value;
  throw new ExpressionError(
    `${expression.trim()} gave nothing. Check it, or add a default, as in: || ''`,
  );
}

/** Inserted values are never evaluated again, so a tool's result cannot inject an expression. */
export const fillText = (template: string, values: Values) =>
  splitTemplate(template)
    .map((piece, at) => (at % 2 === 0 ? piece : evaluateRequired(piece, values)))
    .map((piece) => (typeof piece === "string" ? piece : JSON.stringify(piece)))
    .join("");

/** A string that is one expression and nothing else becomes its value, of whatever type. */
export function fill(template: unknown, values: Values): unknown {
  if (typeof template === "string")
    return unwrapExpression(template) === template || template !== template.trim()
      ? fillText(template, values)
      : evaluateRequired(unwrapExpression(template), values);
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  if (typeof template !== "object" || template === null) return template;
  return Object.fromEntries(
    Object.entries(template).map(([name, item]) => [name, fill(item, values)]),
  );
}

/** The expressions in an `if`, `until`, `verify` or `forEach`, where a string needs no `${{ }}`. */
export const listConditions = (field: unknown) =>
  typeof field === "string" ? [unwrapExpression(field)] : listExpressions(field);
