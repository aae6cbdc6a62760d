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

/**
 * Words that frame a question or fit any subject. They count for less, and a result that has nothing
 * else in common with the query is no result.
 */
export const LIGHT_WORDS = `
  many much long often kind type sort thing something anything everything way time name number
  get go make take use like give need want help know think happen
  good new also just really very more most other one ever all both each no not out up usually
  before after during between since ago first last latest recent recently currently now still again
  please remind remember recall wonder tell mention say talk discuss suggest recommend
  conversation chat previous earlier show list summarize summarise summary recap work day
  我的 你的 什么 哪里 怎么 是什 在哪 です ます した った さん`
  .trim()
  .split(/\s+/);
