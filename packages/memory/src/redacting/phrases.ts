/** Stands for each character that was redacted, so that offsets and line numbers stay true. */
export const BLOCK = "█";

export interface MaskSpan {
  readonly start: number;
  readonly end: number;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");

function splitWords(text: string) {
  return [...text.matchAll(WORD)].map(({ 0: word, index: start }) => {
    return { word: word.normalize("NFKC").toLowerCase(), start, end: start + word.length };
  });
}

interface TrieNode {
  readonly next: Map<string, TrieNode>;
  isEnd?: true;
}

/** Finds any of many phrases by their words, whatever the case, spacing and punctuation. */
export function createPhraseFinder(phrases: Iterable<string>): (text: string) => MaskSpan[] {
  const root: TrieNode = { next: new Map() };
  for (const phrase of phrases) {
    let branch = root;
    for (const { word } of splitWords(phrase)) {
      const next = branch.next.get(word) ?? { next: new Map() };
      branch.next.set(word, next);
      branch = next;
    }
    if (branch !== root) branch.isEnd = true;
  }

  const find = (text: string) => {
    const words = root.next.size > 0 ? splitWords(text) : [];
    return words.flatMap(({ word, start }, from) => {
      let end: number | undefined;
      let branch = root.next.get(word);
      for (let at = from; branch; branch = branch.next.get(words[++at]?.word ?? "")) {
        if (branch.isEnd) end = words[at]?.end;
      }
      return end === undefined ? [] : { start, end };
    });
  };
  // The text is searched both ways, because \n separates two words in a JSON string but starts a
  // word in a Windows path.
  return (text) => [...new Set([text, text.replace(/\\[nrt]/g, "  ")])].flatMap(find);
}

export function blackOut(text: string, spans: readonly MaskSpan[]): string {
  let masked = "";
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    masked += text.slice(masked.length, start);
    masked += text.slice(masked.length, end).replace(/[^\n]/g, BLOCK);
  }
  return masked + text.slice(masked.length);
}
