import type { MemoryType } from "../model/labels.js";
import { ALTERNATIVES, CHOICES } from "../text/lexicon.js";
import { splitClauses } from "./clauses.js";
import { type Certainty, compareAssertions } from "./compare-assertions.js";
import { type Assertion, readAssertion } from "./read-assertion.js";

/** What each clause of a statement asserts. One that cannot be read is undefined. */
export type ParsedStatement = readonly (Assertion | undefined)[];

/** A longer text is a note on many things, which neither replaces nor is replaced as a whole. */
const MAX_LENGTH = 1000;
/** A sentence that only comments on the one before it. */
const COMMENT = /^(?:it|they|that|this|thanks|thank you|hi|hello|hey)\b(?! (?:repo|project))/i;

/** A statement may have lost its lead-in, so its type can say that it is a rule, and `isChange` that it is a change. */
export function parseStatement(
  text: string,
  { type, isChange = false }: { type?: MemoryType; isChange?: boolean } = {},
): ParsedStatement {
  if (text.length > MAX_LENGTH) return [undefined];
  return splitClauses(text).flatMap((clause, at) => {
    const assertion = readAssertion({
      ...clause,
      isChange: isChange || clause.isChange,
      kept: type === "preference" ? "rule" : clause.kept,
    });
    return !assertion && at > 0 && COMMENT.test(clause.text) ? [] : [assertion];
  });
}

/** `partial` means that the earlier statement also says something that may still hold. */
export function compareStatements(
  later: ParsedStatement,
  earlier: ParsedStatement,
): Certainty | "partial" | undefined {
  const ended = earlier.map((old) => {
    const found = later.map((said) => old && said && compareAssertions(said, old));
    return found.includes("certain") ? "certain" : found.find(Boolean);
  });
  if (!ended.some(Boolean)) return undefined;
  if (!ended.every(Boolean)) return "partial";
  return ended.includes("likely") ? "likely" : "certain";
}

/** Whether one person's later statement takes the place of their earlier one, by English wording. */
export function replacesStatement(later: string, earlier: string): boolean {
  const found = compareStatements(parseStatement(later), parseStatement(earlier));
  return found === "certain" || found === "likely";
}

/** Whether either statement, said after the other, would end some of it. */
export function areRivals(first: string, second: string): boolean {
  const [a, b] = [parseStatement(first), parseStatement(second)];
  return (compareStatements(a, b) ?? compareStatements(b, a)) !== undefined;
}

/** The words to search by for what a statement may replace, which need share no word with it. */
export function listSearchWords(statement: ParsedStatement): string[] {
  const words = statement.flatMap((assertion) => {
    if (!assertion) return [];
    const { attribute, words, stance } = assertion;
    const rivals = words.flatMap(({ family, written }) => {
      const members = [...(ALTERNATIVES[family ?? -1] ?? [])].join(" ");
      // "The package manager rule" names no package manager.
      const serving = Object.keys(CHOICES).filter(
        (key) => stance === "withdrawal" && CHOICES[key]?.split(" ").includes(written),
      );
      return [written, members in CHOICES ? members : "", ...serving];
    });
    return [attribute?.cues ?? "", ...rivals];
  });
  return [...new Set(words.join(" ").split(" ").filter(Boolean))];
}
