import { CASES } from "../text/lexicon.js";
import { convertNumbersToDigits } from "../text/numbers.js";
import { isWord, LANGUAGES } from "./attribute-kinds.js";

/* Tells what kind of thing a value is. Only two values of one shape can take each other's place. */

const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const DAY = "\\d{1,2}(?:st|nd|rd|th)?";

/** Applied in order to a value with a number or a day in it. What they leave has to be the same. */
const MASKS: readonly (readonly [RegExp, string])[] = [
  [
    new RegExp(
      `\\b(?:(?:${MONTH} ${DAY}|(?:the )?${DAY} (?:of )?${MONTH})(?:,? \\d{4})?|\\d{4}-\\d\\d-\\d\\d|the (?:\\d{1,2}(?:st|nd|rd|th)|first|last day)(?= of|$))\\b`,
      "g",
    ),
    "DATE",
  ],
  [/\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b/g, "WEEKDAY"],
  [/\b\d{1,2}(?:(?::\d\d)? ?[ap]m|:\d\d)\b|\bnoon\b|\bmidnight\b/g, "TIME"],
  [
    /(?:\b\d[\d.]* ?(?:ms|s|m|h|d)|(?:\b\d[\d.]* ?|^an? |(?<=every ))(?:millisecond|sec|second|min|minute|hour|day|night|week|month|year)s?)\b/g,
    "DURATION",
  ],
  [/\b\d[\d.]* ?[kmgt]i?b\b/g, "BYTES"],
  [/\bv?\d+(?:\.\d+)+\b(?<![$€£]\S+)(?![% ])/g, "VERSION"],
  [/\bv?\d[\d.]*k?\b/g, "NUMBER"],
];

/** Begins with its amount or time. In "parked in bay 12" the number says which one is meant. */
const MEASURE = /^(?:(?:at least|at most|up to|about|every|on|at) )?[$€£]?[A-Z]/;

/** The first that fits the whole value is its shape. */
const WHOLE: readonly (readonly [shape: string, RegExp])[] = [
  ["CHANNEL", /^#[a-z][\w-]*$/i],
  ["EMAIL", /^\S+@\S+\.\S+$/],
  [
    "HOST",
    /^(?:https?:\/\/\S+|\d+(?:\.\d+){3}(?::\d+)?|localhost:\d+|[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|org|net|io|dev|app|co|internal|local|example|test)(?:[:/]\S*)?)$/,
  ],
  ["PATH", /^(?:\S*\/\S*|[a-z\d_.-]*\.[a-z]{2,5})$/],
  ["FORMAT", /^(?:json|ya?ml|toml|xml|csv|parquet|avro|protobuf|markdown|plain text)$/i],
  ["ZONE", /^(?:utc|gmt|[ecmp][sd]t|ces?t|local time)$/i],
  ["LANGUAGE", new RegExp(`^(?:${LANGUAGES})$`, "i")],
  ["ROOM", /^room \w+$/i],
];

/** Says how something is doing, which leaves its value as it was. */
const CONDITION =
  /^(?:\w+(?:able|ible|ant|ous|ful|less)|broken|down|up|slow|fast|fine|ok|good|bad|stale|gone|empty|ready|unknown|unclear|new|old)$/i;

/** Gives a value's shape, such as `PATH` or `NUMBER requests per minute`, if it has one. */
export function findShape(value: string): string | undefined {
  const bare = value.replace(/^[`"'](.+)[`"']$/, "$1");
  const [whole] = WHOLE.find(([, pattern]) => pattern.test(bare)) ?? [];
  if (whole) return whole;
  if (bare !== value) return bare.includes(" ") ? "COMMAND" : "NAME";
  if (/^[a-z]+(?:-[a-z]+)*-?\d\w*$/.test(value) && !/^v\d/.test(value)) return "NAME";

  const plain = convertNumbersToDigits(value).toLowerCase();
  const masked = MASKS.reduce((text, [pattern, mask]) => text.replace(pattern, mask), plain);
  if (masked !== plain)
    return MEASURE.test(masked) ? masked.replace(/(?<=[a-z]{2})s\b/g, "") : undefined;

  // Something can run on Linux and on Kubernetes at once.
  const cases = CASES.findIndex((family) => family.has(plain));
  if (cases >= 0) return `CASE ${cases}`;
  if (/^(?:an? )?\p{Lu}[\p{L}\d.]*(?: [\p{Lu}\d][\p{L}\d.]*){0,2}$/u.test(value)) return "NAME";
  return /^[a-z][a-z_-]*$/.test(value) && !CONDITION.test(value) && isWord(value)
    ? "WORD"
    : undefined;
}
