import { sentencesOf } from "@keelson/memory";
import { analyse, tellingTerms } from "@keelson/retrieval";
import { type Evidence, isTrusted } from "./evidence.js";
import { shownTime } from "./quote.js";
import { speaksOfUser, termsOf } from "./terms.js";

const DENIAL = /\b(?:not|no|never|none|nobody|nothing|neither|cannot|without)\b|n['’]t\b/i;
/** Words for the act of citing, which a record need not have. */
const FRAMING = new Set(
  analyse(
    "according record report event app state note memory document assistant message wrote ask",
  ),
);

/** A time, in each way that a claim may write it. */
function timeTerms(time: string, timeZone?: string) {
  const inWords = new Date(time).toLocaleDateString("en", { dateStyle: "full", timeZone });
  return tellingTerms(`${time} ${shownTime(time, timeZone)} ${inWords} UTC`);
}

/**
 * Why these records do not support a claim, if they do not. It goes by words: a claim may say
 * nothing that they do not, nor deny what they affirm, nor give the user words that are not theirs.
 */
export function objectionTo(
  claim: string,
  cited: readonly Evidence[],
  timeZone?: string,
): string | undefined {
  if (cited.length === 0) return "it cites no record";
  const isUsers = cited.every(
    (one) => (one.by === "user" || one.by === "memory") && isTrusted(one),
  );
  if (speaksOfUser(claim) && !isUsers)
    return "it gives the user words that are not known to be theirs";

  const terms = tellingTerms(claim.replace(/\w+n['’]t\b/g, "")).filter(
    (term) => !FRAMING.has(term) && !(term === "user" && isUsers),
  );
  const each = cited.map(
    (one) => new Set([...termsOf(one), ...(one.time ? timeTerms(one.time, timeZone) : [])]),
  );
  const stray = terms.find((term) => !each.some((has) => has.has(term)));
  if (stray !== undefined) return `its records have no word like "${stray}"`;
  if (!each.every((has) => terms.some((term) => has.has(term))))
    return "it cites a record that has nothing of it";

  const sentences = cited
    .flatMap(({ text }) => sentencesOf(text))
    .map(({ text }) => {
      const has = new Set(analyse(text));
      return { isDenial: DENIAL.test(text), shared: terms.filter((term) => has.has(term)).length };
    });
  const most = sentences.reduce((best, { shared }) => Math.max(best, shared), 0);
  const agrees =
    sentences.length === 0
      ? !DENIAL.test(claim)
      : sentences.some(
          ({ shared, isDenial }) => shared === most && isDenial === DENIAL.test(claim),
        );
  return agrees ? undefined : "one of it and its record denies what the other affirms";
}
