const SENSITIVE =
  /\b(?:I (?:have(?! (?:just |now |recently )?(?:moved|switched|changed|upgraded|downgraded|relocated|joined|started|left|a new)\b)|take(?! (?:an? )?size| back)|suffer|owe|earn|am on(?! (?:the )?\S+ (?:plan|tier)))\b|(?:\d[ -]?){13}|cancer|diabet|hiv\b|epilep|asthma|adhd|autis|depress|anxi|disease|disorder|syndrome|surgery|hospital|prescri|sober|gay\b|lesbian|muslim|jewish|christian|hindu|atheist|allerg|diagnos|therap|medic|pills?\b|insulin|doctor|dialysis|chemo|pregnan|disab|salary|debt|mortgage|loan|bank|credit card|lawyer|court|probation|divorce|church|mosque|synagogue|temple|pray|religio|vot(?:e|ing)\b|passport|visa\b|password|social security|wife|husband|partner|daughter|son\b|kids?\b|mother|father)/i;

/** What those words mean in a rule about software. */
const TECHNICAL =
  /\b(?:disabl(?:e|es|ing)|diagnostics?|tech(?:nical)? debt|(?:commit|log|print|store|hash|hard-?code)\b[^.]{0,30}\bpasswords|(?:brew|flutter|npm|expo|keelson) doctor)\b/gi;

/**
 * Whether a text is about health, money, law, family, belief or identity. Keelson never learns
 * such a statement by itself: someone has to choose to keep it.
 */
export const hasSensitiveTopic = (text: string) => SENSITIVE.test(text.replace(TECHNICAL, ""));
