import { analyse, isPlainWord, readToken, splitPieces, stem } from "../analysis/analyse.js";
import { LIGHT_WORDS, STOP_WORDS } from "../analysis/stop-words.js";
import { isUnspaced } from "../analysis/words.js";
import { classifyWords, guessLanguage, type LanguageGuess } from "../languages/guess-language.js";

/** One distinct term of a query. */
export interface QueryWord {
  readonly term: string;
  readonly word: string;
  /** The word with its accents, unless it is part of an identifier. */
  readonly written?: string | undefined;
  /** The word only frames the question, or is a fragment of a longer word. */
  readonly isLight: boolean;
}

/** What a query's wording shows, before the index is consulted. */
export interface ParsedQuery {
  readonly words: readonly QueryWord[];
  readonly language: LanguageGuess;
  /** An entry is an exact match if it contains every phrase of any one of these lists. */
  readonly exact: readonly (readonly (readonly string[])[])[];
  /** Whose messages the query asks for, judging by its pronouns. */
  readonly about: "user" | "assistant" | undefined;
  readonly asksWhen: boolean;
  /**
   * If the query is a single identifier, such as a path, its last part. A match without that part
   * is a different identifier.
   */
  readonly required: string | undefined;
}

const LIGHT = new Set(LIGHT_WORDS.map(stem));
/** A name or an abbreviation that is spelt like a stop word. */
const NO_STOP_WORD = /\b(?:IT|US|WHO)\b|(?<=\w )Will\b/g;
const QUOTED = /["`“]([^"`“”]{2,200})["`”]/g;
/** A path, or a word that contains a dot, an underscore, camel case, a symbol or digits. */
const IDENTIFIER =
  /\w[/\\_]\w|\w\.[a-z]{1,4}\b|[a-z]{2}[A-Z]|[a-z](?:\+\+|#)|[A-Z]+-\d{2}|\d\.\d+\.\d|^(?=.*\d.*\d)(?=.*[A-Za-z].*\d)\w{5,}$/;
const OF_ASSISTANT =
  /\byou(?:['’](?:ve|d)| had| have)? (?:\w+ed|said|told|gave|wrote|made|found)\b|\b(?:did|have|had) you\b|\byour \w|\bremind me\b|\b(?:our|we) (?:\w+ )?(?:conversation|chat|discuss|talk)/i;
const WHEN =
  /^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b|\bhow many (?:days|weeks|months|years)\b/i;

export function parseQuery(query: string, language = guessLanguage(query)): ParsedQuery {
  const pieces = splitPieces(query);
  const tokens = pieces.map(readToken);
  const roles = classifyWords(query, language.languages);
  const all = tokens.flatMap(({ words, terms, whole, camelCaseParts }, place): QueryWord[] => [
    ...words.map((word, at) => {
      const isProse = words.length === 1 && camelCaseParts.length === 0 && !/[\d+#]/.test(word);
      const term = terms[at] ?? word;
      const isFragment = isUnspaced(word) && [...word].length === 1 && words.length > 1;
      return {
        word,
        term,
        written: isProse && !isUnspaced(word) ? pieces[place] : undefined,
        isLight:
          LIGHT.has(term) ||
          roles.has(word) ||
          isFragment ||
          (whole !== undefined && word.length < 3),
      };
    }),
    ...(whole ? [{ word: whole, term: whole, isLight: false }] : []),
    ...camelCaseParts.map((term) => ({ word: term, term, isLight: true })),
  ]);
  const meant = /[a-z]/.test(query)
    ? (query.match(NO_STOP_WORD) ?? []).map((word) => word.toLowerCase())
    : [];
  const telling = all.filter(
    ({ word }) => !(STOP_WORDS.has(word) || roles.get(word) === "stop") || meant.includes(word),
  );
  const words = new Map<string, QueryWord>();
  // "Invoice" is a key word even if it also comes as a part of "sendInvoice".
  for (const word of telling.length > 0 ? telling : all)
    if (!word.isLight || words.get(word.term)?.isLight !== false) words.set(word.term, word);

  const marked = [
    ...[...query.matchAll(QUOTED)].map(([, phrase = ""]) => phrase),
    ...query
      .split(/\s+/)
      .filter(
        (chunk) =>
          chunk.length < 200 &&
          IDENTIFIER.test(chunk.replace(/\W+$/, (end) => end.replace(/[^+#]/g, ""))),
      ),
  ];
  const exact = [[tokens.flatMap(({ terms }) => terms)], marked.map(analyse)];
  return {
    words: [...words.values()],
    language,
    exact: exact
      .map((phrases) => phrases.filter((terms) => terms.length > 0))
      .filter((phrases) => phrases.length > 0),
    about: OF_ASSISTANT.test(query)
      ? "assistant"
      : /\b(?:I|[Mm]y|me)\b/.test(query)
        ? "user"
        : undefined,
    asksWhen: WHEN.test(query),
    required:
      marked.length === 1 && marked[0] === query.trim()
        ? (tokens.at(-1)?.whole ?? tokens.at(-1)?.terms.at(-1))
        : undefined,
  };
}

/**
 * Returns the distinct terms that say what a text is about, without stop words and vague words such
 * as "thing" or "get". A text that shows another language loses that language's too.
 */
export function extractKeyTerms(text: string): string[] {
  if (isPlainWord(text)) {
    const word = text.toLowerCase();
    return STOP_WORDS.has(word) ? [] : [stem(word)].filter((term) => !LIGHT.has(term));
  }
  return parseQuery(text).words.flatMap(({ term, word, isLight }) =>
    isLight || STOP_WORDS.has(word) ? [] : term,
  );
}
