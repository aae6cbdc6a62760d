import { mapStrings } from "@keelson/core-contracts";
import { ExpressionError, evaluate, type Values } from "./expression.js";

const OPENING = "${{";

/** Where the `}}` is that ends an expression: outside its quotes, and after its own braces have closed. */
function endOfSlot(template: string, from: number): number | undefined {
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

/** Text and expressions by turns, starting and ending with text. From one that is never closed, the rest is text. */
function piecesOf(template: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; ; ) {
    const start = template.indexOf(OPENING, from);
    const end = start === -1 ? undefined : endOfSlot(template, start + OPENING.length);
    if (end === undefined) return [...pieces, template.slice(from)];
    pieces.push(template.slice(from, start), template.slice(start + OPENING.length, end));
    from = end + 2;
  }
}

/** The expressions in a value's strings. It throws if one is never closed. */
export function expressionsIn(value: unknown): string[] {
  const found: string[] = [];
  mapStrings(value, (text) => {
    for (const [at, piece] of piecesOf(text).entries()) {
      if (at % 2 === 1) found.push(piece);
      else if (piece.includes(OPENING)) throw new Error("it has a ${{ that no }} closes");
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

/** What a `forEach` goes through, which is written as a list or as an expression. That may give anything. */
export const itemsOf = (forEach: unknown, values: Values) =>
  typeof forEach === "string" ? evaluate(bare(forEach), values) : fill(forEach, values);
