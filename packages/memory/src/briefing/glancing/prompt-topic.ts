import { analyse, extractKeyTerms, type KeyWordCounts } from "@keelson/retrieval";
import { splitSentences } from "../../text/sentences.js";

/** A word that says what a prompt is about. */
interface TopicWord {
  readonly term: string;
  readonly forms: readonly string[];
  /** From 0, for a word that every entry has, to 1, for one that none has. */
  readonly rarity: number;
}

/** What a prompt is about, as a whole and sentence by sentence. */
export interface PromptTopic {
  readonly words: readonly TopicWord[];
  readonly sentences: readonly (readonly TopicWord[])[];
  readonly isQuestion: boolean;
}

/** What a text has in common with the one sentence of a prompt that it is closest to. */
export interface Overlap {
  readonly terms: readonly string[];
  /** The sum of the shared words' rarities. */
  readonly weight: number;
  /** The shared words' share of the whole prompt and of that sentence, by weight, and of the text. */
  readonly ofPrompt: number;
  readonly ofSentence: number;
  readonly ofText: number;
  /** Their share of the phrase that opens the text, or that says when it applies, as in "Lint before you commit". */
  readonly ofSubject: number;
}

/** Words that fit any request to an agent, or any rule. */
const GENERIC = new Set(
  analyse(`add change check code continue create current do done file find fix implement instead issue keep let
    look maybe move problem project put right run see set start sure try update write yes yeah ok okay thanks fine great
    always never prefer decide must only every without too here over well actually already same next doesn don isn`),
);
const ASKS_TO_KNOW =
  /^\W*(?:wh(?:y|at|ere|ich|en|o)|how)\b|\b(?:explain (?:to )?(?:me|how|why)|understand|remind me)\b/i;
const REQUEST = /\b(?:can|could|would|should|shall) (?:you|we)\b/i;
const OCCASION = /\b(?:before|after|when(?:ever)?|for) ([\w-]+(?: [\w-]+){0,2})/gi;
/** How many words may come before the end of a text's subject. */
const MAX_LEAD = 12;
/** A small project says little of which words are common, so it is counted as if it had this many more entries. */
const PRIOR_ENTRIES = 200;

/** `counts` has the prompt's key words, as each project that is searched has them. */
export function readTopic(prompt: string, counts: readonly KeyWordCounts[]): PromptTopic {
  const total = counts.reduce((sum, { entries }) => sum + entries, PRIOR_ENTRIES);
  const all = counts.flatMap(({ words }) => words);
  const words = [...new Set(all.map(({ term }) => term))]
    .filter((term) => !GENERIC.has(term) && term.length > 1 && !/^\d{1,2}$/.test(term))
    .map((term) => {
      const own = all.filter((word) => word.term === term);
      const entries = own.reduce((sum, word) => sum + word.entries, 1);
      const rarity = Math.max(1 - Math.log(entries) / Math.log(total), 0.01);
      return { term, forms: own.flatMap(({ forms }) => forms), rarity };
    });
  const sentences = splitSentences(prompt).map(({ text }) => {
    const terms = listTerms(text);
    return words.filter(({ term }) => terms.has(term));
  });
  const isQuestion = ASKS_TO_KNOW.test(prompt) || (prompt.includes("?") && !REQUEST.test(prompt));
  return { words, sentences: sentences.filter(({ length }) => length > 0), isQuestion };
}

/** Two links to one site, or two addresses at it, share many words and no topic. */
export const removeLinks = (text: string) =>
  text.replace(/\S+/g, (chunk) => (/https?:\/\/|\w@\w+\.[a-z]/i.test(chunk) ? " " : chunk));

const listTerms = (text: string) => new Set([...analyse(text), ...extractKeyTerms(text)]);
const weigh = (words: readonly TopicWord[]) => words.reduce((sum, { rarity }) => sum + rarity, 0);

/** Lists the terms of a text's first phrase: up to two of its `own` words, with no stop word between them. */
function readFirstPhrase(text: string, own: readonly string[]): string[] {
  const phrase: string[] = [];
  for (const word of text.split(/\s+/, MAX_LEAD)) {
    const terms = extractKeyTerms(word).filter((term) => own.includes(term) || GENERIC.has(term));
    phrase.push(...terms.filter((term) => !GENERIC.has(term)));
    const isEnd = terms.length === 0 || /[,;:.]$/.test(word);
    if (phrase.length > (isEnd ? 0 : 1)) break;
  }
  return phrase.slice(0, 2);
}

export function measureOverlap({ words, sentences }: PromptTopic, said: string): Overlap {
  const text = removeLinks(said);
  const terms = listTerms(text);
  const isShared = ({ forms }: TopicWord) => forms.some((form) => terms.has(form));
  const [closest = []] = [...sentences].sort(
    (a, b) => weigh(b.filter(isShared)) - weigh(a.filter(isShared)),
  );
  const shared = closest.filter(isShared);
  const forms = new Set(shared.flatMap((word) => word.forms));
  const occasions = [...text.matchAll(OCCASION)].map(([, occasion = ""]) => occasion);
  const own = extractKeyTerms(text).filter((term) => !GENERIC.has(term));
  const subjects = [text, ...occasions].map((part) => readFirstPhrase(part, own));
  return {
    terms: shared.map(({ term }) => term),
    weight: weigh(shared),
    ofPrompt: weigh(words.filter(isShared)) / (weigh(words) || 1),
    ofSentence: weigh(shared) / (weigh(closest) || 1),
    ofText: shared.length / Math.max(own.length, shared.length, 1),
    ofSubject: Math.max(
      ...subjects.map((one) => one.filter((term) => forms.has(term)).length / (one.length || 1)),
    ),
  };
}
