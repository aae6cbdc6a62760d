import { findFamily } from "../text/claim.js";
import { isLetterSize } from "./attribute-kinds.js";
import { fitsAttribute } from "./attributes.js";
import { type Clause, straighten } from "./clauses.js";
import { parseStatement } from "./compare-statements.js";

/* Corrections that leave out their subject: "actually it's L now", and "forget that rule". */

const NEW_VALUE =
  /^(?:(?:now )?it(?:'s| is|s)(?: now| actually| back to)*|make (?:it|that)|I meant|I(?:'m| am)(?: now)?(?: back to)?|back to) (?:an? |size )*(?<value>.+?)(?: now| again| these days| instead)*(?:,? not .+)?[.!]*$/i;
const TAKEN_BACK =
  /^(?:(?:forget|scrap|drop|cancel|never ?mind) (?:that|the last|this) rule|forget (?:that|what I (?:just )?said)|scratch that|I take that back)[.!]*$/i;

const readValue = (text: string) => NEW_VALUE.exec(straighten(text))?.groups?.value;

export const takesBack = (text: string) => TAKEN_BACK.test(text);

export function isFollowUp({ text, isChange }: Clause): boolean {
  const value = readValue(text);
  if (value === undefined) return takesBack(text);
  if (/^I(?:['’]m| am)\b/i.test(text)) return isChange && /^(?:\d?x*[sl]|m)$/i.test(value);
  return (
    (isChange || /^(?:make that|I meant)/i.test(text)) &&
    value.split(" ").length <= 6 &&
    /^\S+$|^[\p{Lu}\d]/u.test(value)
  );
}

/** Whether a follow-up can only be about a size, and so needs nothing said before it. */
export function givesSize(followUp: string): boolean {
  const value = readValue(followUp) ?? "";
  return isLetterSize(value) && value.length <= 4;
}

/** Words an earlier statement anew with the value of a follow-up, if that fits in one place of it. */
export function applyFollowUp(followUp: string, earlier: string): string | undefined {
  const value = readValue(followUp);
  const [assertion, ...others] = parseStatement(earlier);
  if (!value || assertion?.stance !== "statement" || others.length > 0) return undefined;
  const { attribute, words, clause } = assertion;
  const family = findFamily(value.toLowerCase());
  const places = attribute
    ? [attribute.value].filter(
        (old) =>
          fitsAttribute(attribute, value) &&
          isLetterSize(old) === isLetterSize(value) &&
          (attribute.name !== "name" || /^\p{Lu}/u.test(value)),
      )
    : words
        .filter(
          (word) =>
            family !== undefined && word.family === family && !word.denied && !value.includes(" "),
        )
        .map(({ written }) => written);
  const [old, ...more] = places;
  const at = old === undefined ? -1 : clause.text.toLowerCase().lastIndexOf(old.toLowerCase());
  if (old === undefined || more.length > 0 || at < 0) return undefined;
  const text = clause.text.slice(0, at) + value + clause.text.slice(at + old.length);
  return text.replace(/,? (?:not|instead of|rather than|over) .*/i, ".");
}
