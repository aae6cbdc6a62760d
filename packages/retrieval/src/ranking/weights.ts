/** Every number that ranking is tuned by. `docs/benchmarks.md` says what each signal is worth. */
export const WEIGHTS = {
  /** BM25's k1 and b. In a short text, having a word matters far more than how often. */
  saturation: 0.4,
  length: 0.5,

  /* The weights of special terms, where an ordinary term weighs 1. */
  lightWord: 0.4,
  dateAsWord: 0.5,
  speakerAsWord: 0.3,
  guess: 0.7,

  /** The share of a turn's terms that counts for each turn from two before it to two after it. */
  lent: [0.1, 0.15, 0, 0.2, 0.25],
  /** The share of a question's terms that counts for its answer. */
  lentToAnswer: 0.8,
  /** A turn with more terms than this lends proportionally less to its neighbours. */
  shortTurn: 50,

  /* Bonuses that are added to the score by words, which is 1 for the best entry. */
  thread: 0.3,
  inPeriod: 0.3,
  meaning: 0.9,
  meaningLent: 0.3,

  /* Factors that multiply a score. */
  inPeriodGain: 2,
  otherSpeaker: 0.6,
  otherRole: 0.5,
  undated: 0.87,
  undatedWhenAsked: 0.62,
  addressing: 0.75,
  vague: 0.87,

  /** At this rank among the nearest vectors, the bonus for meaning is halved. */
  halfRank: 7,
  /**
   * People describe events afterwards, so a period's boost falls by a factor of e over this many
   * days after it, but over one day before it.
   */
  daysAfter: 7,
};
