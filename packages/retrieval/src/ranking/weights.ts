/** Every number that ranking is tuned by. `docs/benchmarks.md` says what each signal is worth. */
export const WEIGHTS = {
  /** BM25's k1 and b. In a short text, having a word matters far more than how often. */
  saturation: 0.4,
  length: 0.5,

  /* What a term counts for, beside an ordinary one. */
  lightWord: 0.4,
  dateAsWord: 0.5,
  speakerAsWord: 0.3,
  guess: 0.7,

  /** What a turn lends of its terms to those from two before it to two after it. */
  lent: [0.1, 0.15, 0, 0.2, 0.25],
  /** And of a question, to its answer. */
  lentToAnswer: 0.8,
  /** A longer turn stands by itself, and lends in proportion less. */
  shortTurn: 50,

  /* What is added to a score by words, of which the best is 1. */
  thread: 0.3,
  inPeriod: 0.3,
  meaning: 0.9,
  meaningLent: 0.3,

  /* What a score is multiplied by. */
  inPeriodGain: 2,
  otherSpeaker: 0.6,
  otherRole: 0.5,
  undated: 0.87,
  undatedWhenAsked: 0.62,
  addressing: 0.75,
  vague: 0.87,

  /** A place in the ranking by vectors counts for half at this depth. */
  halfRank: 7,
  /** People tell of things afterwards. A period's pull falls by e in this many days after it, and in one before. */
  daysAfter: 7,
};
