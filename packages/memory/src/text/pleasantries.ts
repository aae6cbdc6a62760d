import { STOP_WORDS, splitWords } from "@keelson/retrieval";
import { splitSentences } from "./sentences.js";

const toSet = (words: string) => new Set(splitWords(words));

/** Greetings, thanks and farewells, which say nothing wherever they stand. */
const COURTESIES = toSet(`hi hello hey thanks thank thx cheers please bye goodbye sorry ok okay
  bonjour salut merci hallo danke bitte tschüss hola gracias adiós ciao grazie olá obrigado obrigada bedankt`);

/** Words that say nothing in a clause that has no others, as in "that's all I needed for today". */
const FILLERS = toSet(`yes yeah yep no nope not nothing anything everything sure alright right fine
  good great perfect awesome wonderful excellent cool nice lovely correct exactly sounds looks works
  oh ah well wow um hmm actually really very so much many lot just too also again all else other
  more further now today day morning afternoon evening night weekend help helpful assistance support
  appreciate appreciated welcome hope doing go ahead proceed confirm confirmed got understood
  understand see take care need needed want question questions problem worries don let know
  oui non beaucoup au revoir ja nein vielen dank guten tag sí muchas buenos días mille muito`);

/** "Thanks for sorting that out". It stops at "I" and at a digit, where news may begin. */
const THANKS = /^(?:\w+ ){0,2}(?:appreciate|thanks?(?: \w+){0,3} for)(?: (?!i\b)[a-z]+){0,12}$/;

function isEmptyClause(clause: string): boolean {
  const words = splitWords(clause);
  return (
    words.every((word) => COURTESIES.has(word) || FILLERS.has(word) || STOP_WORDS.has(word)) ||
    THANKS.test(words.join(" "))
  );
}

/** Whether a sentence only greets, thanks, agrees or takes leave. */
export const isPleasantry = (sentence: string) =>
  sentence.split(/[,;:—–]| - | but /).every(isEmptyClause);

/** What a message is about: its text without pleasantries, and without a "hi" or a "please" in the rest. */
export const removePleasantries = (text: string) =>
  splitSentences(text)
    .flatMap((sentence) => (isPleasantry(sentence.text) ? [] : sentence.text))
    .join(" ")
    .replace(/(?<!\S)(\p{L}+)[,.!]?(?!\S)/gu, (whole, word) =>
      COURTESIES.has(splitWords(word).join(" ")) ? "" : whole,
    )
    .trim();
