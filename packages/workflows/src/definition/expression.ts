import {
  compile,
  isRegistered,
  type JSONValue,
  TreeInterpreter,
} from "@jmespath-community/jmespath";
import { getErrorMessage, runWithTimeLimit } from "@keelson/core-contracts";

/** Expressions are JMESPath, which has no loops, no regular expressions and no access to the machine. */

export type Values = Record<string, unknown>;
type Node = ReturnType<typeof compile>;

export const MAX_CHARACTERS = 4_000_000;

/** An expression could not be worked out from the values that a run has. */
export class ExpressionError extends Error {}

export function evaluate(expression: string, values: Values): unknown {
  try {
    // A short expression can double its input again and again.
    const json = runWithTimeLimit(
      4000,
      () =>
        JSON.stringify(TreeInterpreter.search(compile(expression), values as JSONValue)) ?? "null",
      () => new Error("it took over 4 s"),
    );
    if (json.length > MAX_CHARACTERS) throw new Error("its value has over 4 million characters");
    return JSON.parse(json);
  } catch (error) {
    throw new ExpressionError(
      `${expression.trim()} cannot be worked out: ${getErrorMessage(error).replace(/\.$/, "")}.`,
    );
  }
}

/** As in JMESPath, false, null and empty values are not true. */
export const isTrue = (expression: string, values: Values) =>
  evaluate(`!!(${expression})`, values) === true;

/** Lists the names that an expression reads: `page.json.id` gives `page` and `page.json`. Throws if it is invalid. */
export function listNames(expression: string): string[] {
  const names = new Set<string>();
  function visit(node: Node, isAtTop: boolean): void {
    if (node.type === "Literal") return;
    if (node.type === "Field" && isAtTop) names.add(node.name);
    if (node.type === "Function" && !isRegistered(node.name))
      throw new Error(`there is no function ${node.name}`);
    if (
      node.type === "Subexpression" &&
      isAtTop &&
      node.left.type === "Field" &&
      node.right.type === "Field"
    )
      names.add(`${node.left.name}.${node.right.name}`);
    // The right side of these nodes reads from the value on their left, not from the run's names.
    const movesOn = /Subexpression|IndexExpression|Pipe|Projection|ExpressionReference/.test(
      node.type,
    );
    const startsAgain = node.type === "Subexpression" && node.left.type === "Root";
    for (const [part, children] of Object.entries(node)) {
      for (const child of [children].flat()) {
        if (child?.type) visit(child, startsAgain || (isAtTop && (!movesOn || part === "left")));
      }
    }
  }
  visit(compile(expression), true);
  return [...names];
}
