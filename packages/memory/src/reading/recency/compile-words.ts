/** Compiles patterns that match only as whole words, in any alphabet, and not as a part of a path. */
export const compileWords = (...patterns: string[]) =>
  new RegExp(`(?<![\\p{L}\\p{N}_./-])(?:${patterns.join("|")})(?![\\p{L}\\p{N}_/-])`, "iu");
