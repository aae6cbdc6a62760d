import { UNKNOWN } from "../script.js";

/* Splits PowerShell into statements and words. It knows quoting and nesting, and no more of the grammar. */

/** A piece of a word: plain text, a variable, or statements in brackets. */
export type WordPart =
  | { readonly text: string }
  | { readonly variable: string }
  | { readonly nested: readonly Statement[]; readonly isBlock?: boolean };

export interface Word {
  readonly parts: WordPart[];
  /** What stands outside quotes and brackets, with a placeholder for each of those. */
  bare: string;
}

export interface Statement {
  readonly words: readonly Word[];
  /** What joins it to the next: `|`, `&&`, `||` or `;`. */
  readonly end: string;
}

const MAX_DEPTH = 32;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}" };
const SKIPPED = /[^\S\r\n]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#[^\r\n]*/y;
const SEPARATOR = /&&|\|\||[|;\r\n]/y;
const OPERATOR = /[1-6*]?>&[12]|[1-6*]?>>?|[&,]/y;
const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:)?\w+|\?))/y;
const HERE_STRING = /@(['"])[^\S\r\n]*\r?\n/y;

/** Throws a `SyntaxError` for quotes or brackets that do not match, and a `RangeError` for too many of those. */
export function parsePowerShell(given: string): Statement[] {
  // PowerShell takes typographic quotes and dashes for plain ones.
  const source = given.replace(/[‘-‛]/g, "'").replace(/[“-„]/g, '"').replace(/[–-―]/g, "-");
  let at = 0;
  let depth = 0;

  function take(pattern: RegExp) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function readStatements(closer?: string): Statement[] {
    if (++depth > MAX_DEPTH) throw new RangeError();
    const statements: Statement[] = [];
    let words: Word[] = [];
    const finish = (end: string) => {
      if (words.length > 0) statements.push({ words, end });
      words = [];
    };
    while (source[at] !== closer) {
      if (at >= source.length || /[)}]/.test(source.charAt(at)))
        throw new SyntaxError("its brackets do not match");
      if (take(SKIPPED)) continue;
      const [separator] = take(SEPARATOR) ?? [];
      const [operator] = separator ? [] : (take(OPERATOR) ?? []);
      if (separator) finish(separator.trim() || ";");
      else words.push(operator ? { parts: [{ text: operator }], bare: operator } : readWord());
    }
    finish(";");
    at += 1;
    depth -= 1;
    return statements;
  }

  function readWord(): Word {
    const word: Word = { parts: [], bare: "" };
    while (at < source.length && !/[\s;|&,>)}]/.test(source.charAt(at))) {
      const start = at;
      const here = take(HERE_STRING)?.[1];
      const first = source.charAt(at);
      const closer = here ? undefined : CLOSERS[first];
      if (here) readString(word, here, `\n${here}@`);
      else if (first === "'" || first === '"') readString(word, source.charAt(at++), first);
      else if (closer) {
        at += 1;
        word.parts.push({ nested: readStatements(closer), isBlock: closer === "}" });
      } else if (!readExpansion(word)) addText(word, source.charAt(at++));
      const isEnclosed = here || closer || /['"]/.test(first) || source[at - 1] === ")";
      word.bare += isEnclosed ? UNKNOWN : source.slice(start, at).replace("`", "");
      // What follows a script block is a new word, as in `try{…}catch{…}`.
      if (closer === "}") break;
    }
    return word;
  }

  function readString(word: Word, quote: string, end: string): void {
    addText(word, "");
    for (;;) {
      if (at >= source.length) throw new SyntaxError("a quote is not closed");
      if (source.startsWith(end, at)) {
        at += end.length;
        if (end !== quote || source[at] !== quote) return;
      } else if (quote === '"' && readExpansion(word, true)) continue;
      addText(word, source.charAt(at++));
    }
  }

  /** Reads an escape, a variable or `$(…)`, if one starts here. */
  function readExpansion(word: Word, isQuoted = false): boolean {
    if (source[at] === "`") {
      const escaped = source.charAt(at + 1);
      addText(word, isQuoted && escaped === "n" ? "\n" : escaped);
      at += 2;
    } else if (source.startsWith("$(", at)) {
      at += 2;
      word.parts.push({ nested: readStatements(")") });
    } else {
      const [, braced, plain] = take(VARIABLE) ?? [];
      const variable = braced ?? plain;
      if (variable === undefined) return false;
      word.parts.push({ variable });
    }
    return true;
  }

  return readStatements();
}

function addText({ parts }: Word, text: string): void {
  const last = parts.at(-1);
  if (last && "text" in last) parts[parts.length - 1] = { text: last.text + text };
  else parts.push({ text });
}
