/** English phrases by which a sentence says that something is not done yet. */
export const LOOSE_END =
  /\b(?:todo|still (?:needs?|have to|to do|failing|missing|open)|next steps?|left to do|remains? to be|follow[- ]up|not (?:yet )?(?:done|implemented|fixed)|(?:left|remains?|is|are) (?:open|undone|unfinished)|remaining (?:work|tasks?|items?|steps?)|did(?:n['’]t| not) (?:get to|finish)|have not yet|haven['’]t yet|remind me|tomorrow we)\b/i;
