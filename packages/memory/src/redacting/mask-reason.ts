import { STOP_WORDS } from "@keelson/retrieval";
import { decodeEscapes } from "./escapes.js";
import { blackOut, listWords, locateWords } from "./phrases.js";

/** Blacks out of a redaction's reason every word that it shares with what is redacted. */
export interface ReasonMask {
  /** Takes a text that the redaction removes. */
  add(removed: string): void;
  apply(): string;
}

/** From this length, or from four with a digit, a word also counts inside a longer one. */
const MIN_PART_LENGTH = 6;

/**
 * The reason is journaled for good, and people explain a redaction by quoting what it removes. A
 * quote can be partial or in another order, so each word is judged alone. Stop words stay.
 */
export function createReasonMask(reason: string): ReasonMask {
  const words = listWords(reason);
  const unseen = new Set(words.filter((word) => !STOP_WORDS.has(word)));
  const isPart = (part: string, whole: string) =>
    part.length >= (/\d/.test(part) ? 4 : MIN_PART_LENGTH) && whole.includes(part);

  function noteWords(removed: readonly string[]): void {
    // A number that was stored in groups, as 555-010-199, may be typed as one.
    const [distinct, joined] = [[...new Set(removed)], removed.join("")];
    for (const own of unseen)
      if (isPart(own, joined) || distinct.some((word) => own === word || isPart(word, own)))
        unseen.delete(own);
  }

  return {
    add(removed) {
      if (unseen.size === 0) return;
      for (const text of new Set([removed, decodeEscapes(removed)])) noteWords(listWords(text));
    },
    apply() {
      const isRemoved = (word = "") => !STOP_WORDS.has(word) && !unseen.has(word);
      return blackOut(
        reason,
        locateWords(reason).filter((_, at) => isRemoved(words[at])),
      );
    },
  };
}
