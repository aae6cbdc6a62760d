const RULE_CUE =
  /(?:^|[.!,;:] |\bplease |\byou should )(?:always|never)\b|\b(?:from now on|going forward|don['’]?t ever|the rule|no longer|any ?more|we(?:['’]ve| have)? (?:moved|switched|migrated)|you can [^.\n]{1,60} again)\b/im;

/** A quick test of whether a message may set, change or withdraw a rule. */
export const mayConcernRule = (text: string) => RULE_CUE.test(text.slice(0, 8000));
