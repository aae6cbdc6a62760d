/** A character of a word in the Latin alphabet. A Unicode class would take a millisecond to compile in each pattern. */
const LETTER = "\\w\\u00c0-\\u024f";

/** Compiles patterns that match only as whole words, accented ones included, and not as a part of a path. */
export const compileWords = (...patterns: string[]) =>
  new RegExp(`(?<![${LETTER}./-])(?:${patterns.join("|")})(?![${LETTER}/-])`, "i");
