import { isTrustedOrigin } from "@keelson/core-contracts";
import { splitSentences } from "@keelson/memory";
import { analyse, extractKeyTerms } from "@keelson/retrieval";
import type { CitableRecord } from "./evidence.js";
import { formatLocalTime } from "./quote.js";
import { DENIAL, extractRecordTerms } from "./terms.js";

/** Words for the act of citing, which a record need not have. */
const FRAMING = new Set(
  analyse(
    "according record report event app state note memory document assistant message wrote ask user",
  ),
);
/** Search gives these words little weight, but they can reverse the meaning of a claim. */
const DECISIVE = /\b(?:before|after|more|less|over|under|first|last|all|only)\b/gi;
const AMOUNT = /(?<![\p{L}\p{N}.:/-])([-−]?)(\p{Sc}?)([-−]?)(\d+(?:[.,]\d+)*)/gu;
const OF_USER = /\b(?:[Yy]ou|[Yy]ours?|[Uu]ser|I|[Mm][ey])\b/;

/**
 * A claim may state its record's date in full, so that date is removed before checking. A part of
 * it, such as the day alone, still needs support.
 */
function removeRecordTime({ time }: CitableRecord, claim: string, timeZone?: string): string {
  if (!time) return claim;
  const [day = "", clock = ""] = formatLocalTime(time, timeZone).split(" ");
  const written = ["en-US", "en-GB"].map((locale) =>
    new Date(time).toLocaleDateString(locale, { dateStyle: "long", timeZone }),
  );
  return claim.replace(
    new RegExp(`\\b(?:${[day, ...written].join("|")})(?:,?(?: at)? ${clock})?\\b`, "g"),
    " ",
  );
}

const extractAmounts = (text: string) =>
  [...text.matchAll(AMOUNT)].map(([, sign, unit, later, digits]) => ({
    isNegative: Boolean(sign || later),
    unit,
    digits,
  }));

/**
 * Returns the reason that these records do not support a claim, if there is one. The check goes by
 * words: a claim may not add to the records, deny what they affirm, or attribute someone else's
 * words to the user.
 */
export function findObjection(
  given: string,
  cited: readonly CitableRecord[],
  timeZone?: string,
): string | undefined {
  if (cited.length === 0) return "it cites no record";
  const isUsers = cited.every(
    (one) => (one.by === "user" || one.by === "memory") && isTrustedOrigin(one.origin),
  );
  if (OF_USER.test(given) && !isUsers)
    return "it speaks of the user, from words that are not known to be theirs";

  const claim = cited.reduce((text, one) => removeRecordTime(one, text, timeZone), given);
  const telling = extractKeyTerms(claim.replace(/\w+n['’]t\b/g, "")).filter(
    (term) => !FRAMING.has(term),
  );
  const terms = [...telling, ...analyse(claim.match(DECISIVE)?.join(" ") ?? "")];
  const each = cited.map(extractRecordTerms);
  const stray = terms.find((term) => !each.some((has) => has.has(term)));
  if (stray !== undefined) return `its records have no word like "${stray}"`;
  if (!each.every((has) => telling.some((term) => has.has(term))))
    return "it cites a record that has nothing of it";

  const amounts = cited.flatMap(({ text }) => extractAmounts(text));
  const isStated = ({ isNegative, unit, digits }: (typeof amounts)[number]) =>
    amounts.some(
      (one) =>
        one.digits === digits && one.isNegative === isNegative && (!unit || unit === one.unit),
    );
  if (!extractAmounts(claim).every(isStated)) return "it has an amount that its records do not";
  return hasSamePolarity(claim, terms, cited)
    ? undefined
    : "one of it and its record denies what the other affirms";
}

/**
 * Whether a claim affirms or denies as the record does, in the sentence or field that shares the
 * most words with it.
 */
function hasSamePolarity(
  claim: string,
  terms: readonly string[],
  cited: readonly CitableRecord[],
): boolean {
  const isDenied = DENIAL.test(claim);
  const parts = cited
    .flatMap(({ by, text }) => (by === "app" ? text.split("; ") : text))
    .flatMap(splitSentences)
    .map(({ text }) => {
      const [has, isFalse] = [new Set(analyse(text)), /: (?:false|null)$/.test(text)];
      return {
        isFalse,
        isDenial: isFalse || DENIAL.test(text),
        shared: terms.filter((term) => has.has(term)).length,
      };
    });
  if (parts.some(({ isFalse, shared }) => isFalse && shared > 0))
    return isDenied || /\b(?:false|null)\b/.test(claim);
  const most = parts.reduce((best, { shared }) => Math.max(best, shared), 0);
  return parts.length === 0
    ? !isDenied
    : parts.some(({ shared, isDenial }) => shared === most && isDenial === isDenied);
}
