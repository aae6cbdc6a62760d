import type { JsonField } from "../policy/fields.js";

/** What a database statement does, with the words that tell. */
export interface Statement {
  readonly kind: "delete" | "grant" | "change" | "select";
  readonly words: string;
}

const KINDS = [
  [
    "delete",
    /(?:^|[;()\n]|\banalyze) ?(drop\s\w+\s|truncate\s|delete\sfrom\b|alter\stable\s(?:\S+\s){1,4}drop\s)/i,
  ],
  [
    "grant",
    /(?:^|;)\s?(grant(?=\s(?:all|select|insert|update|delete|usage|execute)\b|\s\w+\sto\s\w+\s?(?:;|$))|(?:create|alter)\s(?:role|user))\s/i,
  ],
  [
    "change",
    /(?:^|[;()])\s?((?:insert|merge|replace)\sinto|update\s(?:\S+\s){1,3}set|(?:alter|create)\s\w+|copy(?=\s(?:\(|\S+\s(?:to|from)\s(?:program|')))|call(?=\s[\w.]+\()|do(?=\s\$))\s/i,
  ],
  ["select", /^(select|with)\s/i],
] as const;

const isStatementName = (name: string) => /^(?:sql|statements?|quer(?:y|ies))$/i.test(name);

/** Reads an argument such as `sql`. */
export function readStatement({ path, text }: JsonField): Statement | undefined {
  if (!isStatementName(path.at(-1) ?? "")) return undefined;
  // What looks like a comment may be in a string, so the text is read both with and without comments.
  const readings = [text, text.replace(/\/\*.*?(?:\*\/|$)|--[^\n]*/gs, " ")].map((reading) =>
    reading.trim().replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : " ")),
  );
  for (const [kind, pattern] of KINDS) {
    const words = readings.map((reading) => pattern.exec(reading)?.[1]).find(Boolean);
    if (words) return { kind, words };
  }
  return undefined;
}
