import { extractContentTerms } from "@keelson/retrieval";
import { isChoice } from "../statements/assertion-words.js";
import { replacesStatement } from "../statements/compare-statements.js";
import { type ClaimWord, parseClaim } from "../text/claim.js";
import { measureCoverage } from "../text/sentences.js";
import { hasNegation } from "./support.js";

/**
 * Whether a person's later words bear out a model's claim that they replace an earlier statement.
 * A model that has read other text may have been steered by it, so the words themselves must give
 * another value, and must not merely go against a prohibition, as a one-off request can.
 * `isConfirmed` says that a model agreed after reading only these two texts. A word in common is then enough.
 */
export function supportsReplacement(later: string, earlier: string, isConfirmed: boolean): boolean {
  if (replacesStatement(later, earlier)) return true;
  if (isConfirmed && measureCoverage(extractContentTerms(earlier), later) > 0) return true;
  return !hasNegation(earlier) && givesRivalValue(later, earlier);
}

/** "in Berlin" for "in Paris" or "9000" for "8080" among the same words, or "bun" beside "pnpm". */
function givesRivalValue(later: string, earlier: string): boolean {
  const [said, old] = [parseClaim(later), parseClaim(earlier)];
  const has = (words: readonly ClaimWord[], { term }: ClaimWord) =>
    words.some((word) => word.term === term);
  const areRivals = (a: ClaimWord, b: ClaimWord) =>
    a.family === b.family &&
    !a.isCase &&
    (a.family !== undefined || (a.isName && b.isName && a.before === b.before));

  return old.some((value) => {
    if (!said.some((word) => !word.denied && !has(old, word) && areRivals(value, word)))
      return false;
    if (has(said, value)) return isChoice(value);
    const own = extractContentTerms(value.written);
    const rest = extractContentTerms(earlier).filter((term) => !own.includes(term));
    // Any other word that is missing may be what tells two things apart.
    return measureCoverage(rest, later) === 1;
  });
}
