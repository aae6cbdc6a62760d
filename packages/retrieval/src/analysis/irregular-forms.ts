/**
 * Irregular English forms, which no stemmer can trace to their base. A form that is also another
 * word, such as "left", is omitted.
 */
const FORMS = `
  become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought,
  build built, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
  drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
  find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
  go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, lead led, learn learnt, lend lent, lose lost, make made, mean meant, meet met, pay paid,
  ride rode ridden, ring rang, run ran, say said, see saw seen, seek sought, sell sold, send sent,
  shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
  steal stole stolen, stick stuck, swim swam, take took taken, teach taught, tell told, think thought,
  throw threw thrown, understand understood, wake woke, wear wore worn, win won, write wrote written,
  child children, foot feet, man men, mouse mice, tooth teeth, woman women, wife wives, knife knives,
  shelf shelves, index indices`;

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  FORMS.split(",").flatMap((group) => {
    const [base = "", ...forms] = group.trim().split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);
