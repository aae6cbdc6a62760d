import { splitWords } from "../provenance/words.js";
import { createPrivateFilter } from "./tags.js";

/** Keeps what a user marked `<private>` out of the stored replies of one conversation. */
export interface EchoFilter {
  /**
   * Takes each of the user's messages, with its tags. Says whether it changed which words are
   * private: hearing only those messages again gives the same filter.
   */
  hear(text: string): boolean;
  /** Returns a model's reply with `[private]` in place of the private words that it repeats. */
  remove(reply: string): string;
}

const MARK = "[private]";
/** Shorter plain words, such as "have" and "with", tell nothing. */
const MIN_PLAIN_LENGTH = 5;

/**
 * A word is private if the user has said it only inside the tags. Names and codes are removed from
 * every later reply. Ordinary words are removed only until the user speaks again, since later
 * replies use them about other things.
 */
export function createEchoFilter(): EchoFilter {
  const lasting = new Set<string>();
  let recent = new Set<string>();

  return {
    hear(text) {
      if (text.trim() === "") return false;
      let hasChanged = recent.size > 0;
      recent = new Set();
      const open = createPrivateFilter().filter(text);
      if (open === text && lasting.size === 0) return hasChanged;

      const said = new Set(splitWords(open).map(({ folded }) => folded));
      for (const word of said) if (lasting.delete(word)) hasChanged = true;
      const known = lasting.size;
      for (const { folded, start, end } of open === text ? [] : splitWords(text)) {
        if (said.has(folded) || folded === "private") continue;
        const [word, before] = [text.slice(start, end), text.slice(Math.max(start - 2, 0), start)];
        const isName = /^\p{Lu}./u.test(word) && /^[\p{L},] $/u.test(before);
        const isCode = word.length >= 3 && (/\d/.test(word) || /@/.test(before + text[end]));
        if (isName || isCode) lasting.add(folded);
        else if (word.length >= MIN_PLAIN_LENGTH || /[^a-z]/.test(folded)) recent.add(folded);
      }
      return hasChanged || recent.size > 0 || lasting.size > known;
    },

    remove(reply) {
      if (lasting.size + recent.size === 0) return reply;
      let [kept, from] = ["", 0];
      for (const { folded, start, end } of splitWords(reply)) {
        if (!lasting.has(folded) && !recent.has(folded)) continue;
        const between = reply.slice(from, start);
        if (from === 0 || !/^[ .@-]?$/.test(between)) kept += between + MARK;
        from = end;
      }
      return kept + reply.slice(from);
    },
  };
}

/**
 * Returns a function that takes messages in order, from any number of conversations, and gives back
 * the text of each to store. `onChange` is called for a message that changes which words are private.
 */
export function createTurnFilter(
  onChange?: () => void,
): (role: string, text: string, conversation?: string) => string {
  // An import can have a great many conversations, and only those with the tag need a filter.
  const filters = new Map<string | undefined, EchoFilter>();
  return (role, text, conversation) => {
    if (role === "assistant") return filters.get(conversation)?.remove(text) ?? text;
    if (role !== "user") return text;
    if (!filters.has(conversation) && /<private/i.test(text))
      filters.set(conversation, createEchoFilter());
    if (filters.get(conversation)?.hear(text)) onChange?.();
    return text;
  };
}
