/** Everything that Keelson hands to a model as prose, such as a brief, is inside this element. */
export const RECALLED_TAG = "keelson-memory";

/** A brief escapes each `<` that it quotes, so the next tag is its own closing one. It may have been cut short. */
const BRIEF = new RegExp(
  `<${RECALLED_TAG}>(?:[^<]*</${RECALLED_TAG}>|(?:\\r?\\n|\\\\n)[^<]*)`,
  "g",
);
const PRIVATE_TAG = /<(\/?)private(?:\s[^<>]{0,200})?>/gi;
const [EXTERNAL_OPENING, EXTERNAL_CLOSING] = ["<external>", "</external>"];

const WORD_AFTER_MENTION =
  /^ (?:(?:tag|element|marker|block|span|section|feature|work|mean)s?|markup|syntax|support|is|isn't|does|doesn't)\b/;
const QUESTION_START =
  /(?:^|[.?!\n] ?)(?:why|what|how|when|does|do|is|can|should) (?:[\p{L} ']* )?$/iu;
/** A tag is a noun in a sentence if it has one of these words before it, and one of the next after it. */
const WORD_BEFORE_NOUN =
  /\b(?:an?|the|of|for|in|inside|with|without|about|like|unclosed|open|opening|stray|literal|add|us(?:e|es|ed|ing)|(?:support|strip|ignore|implement|document|test|mention|explain)s?|handl(?:e|es|ing)|pars(?:e|es|ing)|t?ypes?|writes?) $/i;
const WORD_AFTER_NOUN =
  /^(?:[.,;?!)](?:\s|$)| (?:and|or|but|so|to|in|inside|for|with|without|from|around|when|if|that|which|should|will|would|can|was|has|too|instead|handling|parser|parsing|filter|logic|test|wrapper|support)s?\b)/;

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** Whether the tag in this range is being talked about, as in "`<private>`" or "the <private> tag". */
function isMentioned(text: string, { start, end }: TextRange): boolean {
  const after = text.slice(end, end + 200);
  const isQuoted = /[`"'“‘]/.test(text[start - 1] ?? "") && /^[`"'”’]/.test(after);
  const isAskedAbout =
    QUESTION_START.test(text.slice(Math.max(start - 100, 0), start)) &&
    /^(?: [\p{L} ,']*)?\?/u.test(after);
  const isNoun =
    WORD_BEFORE_NOUN.test(text.slice(Math.max(start - 20, 0), start)) &&
    WORD_AFTER_NOUN.test(after);
  return isQuoted || isAskedAbout || isNoun || WORD_AFTER_MENTION.test(after);
}

const isInBackticks = (text: string, { start, end }: TextRange) =>
  text[start - 1] === "`" && text[end] === "`";

/** The places where a text repeats one of Keelson's own briefs. */
export function findBriefs(text: string): TextRange[] {
  if (!text.includes(`<${RECALLED_TAG}>`)) return [];
  return [...text.matchAll(BRIEF)].flatMap(({ 0: brief, index: start }) =>
    isMentioned(text, { start, end: start + RECALLED_TAG.length + 2 })
      ? []
      : { start, end: start + brief.length },
  );
}

/**
 * The part of a message that its writer has marked as a stranger's. It runs to the last closing tag, so the text
 * inside cannot end it early. With no closing tag it runs to the end, unless the tag is only a word in a sentence.
 */
export function findExternal(text: string): TextRange | undefined {
  if (!text.includes(EXTERNAL_OPENING)) return undefined;
  const last = text.lastIndexOf(EXTERNAL_CLOSING);
  const closing = { start: last, end: last + EXTERNAL_CLOSING.length };
  for (const { index: start } of text.matchAll(new RegExp(EXTERNAL_OPENING, "g"))) {
    const end = start + EXTERNAL_OPENING.length;
    if (isInBackticks(text, { start, end }) && isInBackticks(text, closing)) continue;
    if (closing.start > start) return { start, end: closing.end };
    const isInSentence =
      /\p{L} $/u.test(text.slice(Math.max(start - 2, 0), start)) &&
      /^(?: \p{Ll}+[\s,.?]|[?.,;!](?:\s|$))/u.test(text.slice(end, end + 30));
    if (!isInSentence && !isMentioned(text, { start, end })) return { start, end: text.length };
  }
  return undefined;
}

export interface PrivateFilter {
  /** The text without what is marked private. Line breaks stay, so that line numbers do. */
  filter(text: string): string;
  /** Whether a `<private>` of an earlier text is still open. */
  isOpen(): boolean;
}

/** Takes `<private>` spans out of consecutive texts. Spans nest, and one that is never closed runs to the end. */
export function createPrivateFilter(): PrivateFilter {
  let depth = 0;
  return {
    isOpen: () => depth > 0,
    filter(text) {
      if (depth === 0 && text.search(PRIVATE_TAG) === -1) return text;
      let [kept, from] = ["", 0];
      const keepUpTo = (to: number) => {
        const piece = text.slice(from, to);
        kept += depth === 0 ? piece : piece.replace(/[^\n]+/g, "");
      };
      const tags = [...text.matchAll(PRIVATE_TAG)].map(({ 0: tag, 1: slash, index: start }) => ({
        start,
        end: start + tag.length,
        closes: slash === "/",
      }));
      const lastClosing =
        tags.findLast((tag) => tag.closes && !isMentioned(text, tag))?.start ?? -1;
      for (const tag of tags) {
        // A secret may well start with a quote or the word "tag". Its closing tag shows that it is one.
        const isOnlyNamed = !tag.closes && tag.start > lastClosing && isMentioned(text, tag);
        if (isInBackticks(text, tag) || isOnlyNamed || (tag.closes && depth === 0)) continue;
        keepUpTo(tag.start);
        from = tag.end;
        depth += tag.closes ? -1 : 1;
      }
      keepUpTo(text.length);
      return kept;
    },
  };
}
