/** English function words, and what an apostrophe leaves of a contraction. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any
   i me my we us our you your he him his she her it its they them their
   am is are was were be been being do does did have has had
   can could shall should will would might must
   what when where which who whom whose why how
   about as at by for from in into of on to with and but if or so than then there
   d ll m re s t ve`.split(/\s+/),
);
