import { Chrono, casual, type Parser } from "chrono-node/en";

/**
 * V8 takes a third of a second to optimise chrono's longest patterns, and blocks the process meanwhile. It does not
 * optimise a pattern of over 20 KB (its `kRegExpTooLargeToOptimize`), so they get this ending, which matches nothing.
 */
const PADDING = `(?:${"x".repeat(20 * 1024)}){0}`;
const LONG_PATTERN = 400;

function skipOptimising(parser: Parser): Parser {
  let pattern: RegExp | undefined;
  return {
    // A pattern depends only on the options, which are never given.
    pattern(context) {
      pattern ??= pad(parser.pattern(context));
      return pattern;
    },
    extract: (context, match) => parser.extract(context, match),
  };
}

const pad = (pattern: RegExp) =>
  pattern.source.length < LONG_PATTERN ? pattern : RegExp(pattern.source + PADDING, pattern.flags);

/** Chrono's parser for casual English. */
export const dateParser: Pick<Chrono, "parse"> = new Chrono({
  parsers: casual.parsers.map(skipOptimising),
  refiners: casual.refiners,
});
