/*
 * Tells whether the user has named a value. Mining checks this in TypeScript, and a compiled macro
 * in JMESPath, which has no regular expressions. So the user's words are normalised first, and both
 * need only a substring search.
 */

const MAX_CHARACTERS = 20_000;
const EDGES = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu;

/**
 * Lower-cases a message, strips the punctuation around each word, and puts single spaces between
 * words. A second copy follows, with plurals made singular.
 */
export function normaliseWords(message: string): string {
  const words = message
    .slice(-MAX_CHARACTERS)
    .toLowerCase()
    .split(/[\s,;()[\]—–]+/)
    .map((word) => word.slice(0, 200).replace(EDGES, ""));
  const singular = words.map((word) => word.replace(/(?<=\p{L}{3})['’]?s$/u, ""));
  return ` ${words.join(" ")} \n ${singular.join(" ")} \n`;
}

export const appendWords = (said: string, more: string) => (said + more).slice(-4 * MAX_CHARACTERS);

/**
 * Whether normalised words contain a value. A blank value never counts, since it would match
 * wherever two spaces meet.
 */
export function isNamed(said: string, value: unknown): boolean {
  if (typeof value !== "string" && typeof value !== "number") return false;
  const bare = `${value}`.toLowerCase().replace(/^[#@]+/, "");
  return bare.trim() !== "" && said.includes(` ${bare} `);
}

export function compileNamedTest(words: string, path: string): string {
  const bare = `trim_left(lower(to_string(${path})), '#@')`;
  return `trim(${bare}) && contains($.inputs.${words}, join('', [' ', ${bare}, ' ']))`;
}
