import { analyse, extractContentTerms, extractKeyTerms } from "@keelson/retrieval";
import type { CitableRecord } from "./evidence.js";

const CALENDAR =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october|november|december)$/i;

/**
 * Returns the terms of the words that are capitalised as names or contain a digit. A record must
 * have these very terms.
 */
export function extractNameTerms(text: string): string[] {
  const words =
    text.match(
      /(?<=[\p{L}\p{N},;] +["“‘']?)\p{Lu}[\p{L}\p{M}]+|[\p{L}\p{N}]*\p{N}[\p{L}\p{N}]*/gu,
    ) ?? [];
  const telling = new Set(extractKeyTerms(text));
  return words
    .flatMap((word) => (CALENDAR.test(word) ? [] : analyse(word)))
    .filter((term) => telling.has(term));
}

/** Returns the terms of a record's text, of what it replaced, of its author's name and of the people that it is about. */
export const extractRecordTerms = ({ text, name = "", about = [], formerText }: CitableRecord) =>
  new Set([
    ...analyse([text, formerText, ...about].join("\n")),
    ...extractContentTerms(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")),
    ...extractKeyTerms(text),
  ]);

/** Whether a text asks or states what the user said. */
export const isAboutUserSpeech = (text: string) =>
  /\b(?:I|you|user|customer)(?:['’]s)? (?:\w+ ){0,2}(?:sa(?:y|ys|id)|ask(?:s|ed)?|tells?|told|wr(?:ites?|ote)|mention(?:s|ed)?|request(?:s|ed)?|instruct(?:s|ed)?|words?|messages?)\b|according to (?:you|the user)|\bmy (?:\w+ )?messages?\b/i.test(
    text,
  );

export const DENIAL = /\b(?:not|no|never|none|nobody|nothing|neither|cannot|without)\b|n['’]t\b/i;
