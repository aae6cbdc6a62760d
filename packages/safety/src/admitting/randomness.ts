/** Each letter, and then the letters that commonly follow it in English words and in identifiers. */
const FOLLOWERS =
  "abcdgiklmnprstuvxy baeilorsuy cacehiklortuy dabdeiorsu eacdefgilmnpqrstvwxy faefilortu gaehinorsu haeiortu iabcdefglmnoprstvxz jeosu kaeis ladeilostuy mabeimopuy nacdefgiklnostuv oabcdfgiklmnoprstuvw paehiloprstuy qu racdegiklmnorstuvy sacehiklopqstuwy tacehiloprstuwy uabcdefgilmnprst vaeio waehinor xcept ynpst zeo";

const COMMON_PAIRS = new Set(
  FOLLOWERS.split(" ").flatMap(([first, ...next]) => next.map((letter) => first + letter)),
);

/** Terms that are spelt with a digit: encodings, algorithms, types, versions and quantities. */
const TERMS = new RegExp(
  [
    "(?:base|utf|ucs|latin|iso|u?int|float|char|win|arm|amd|(?<![a-z\\d])(?:cp|[buifx]))[_-]?(?:8|16|32|58|62|64|86|128|256|1252|8601|8859)",
    "sha[_-]?[123]|(?:sha3?|aes|rsa|[hrep]s|p|crc|shake|secp|prime|ripemd)[_-]?(?:32|128|160|192|224|256|384|512|521|[1-4]0\\d\\d)(?:[kr]1)?",
    "(?:ed|x|curve)(?:25519|448)|x\\.?509|md[45]|(?:pbkdf|argon|blake|oauth|fido|socks|http|ipv|tls|ssl|sqlite|python)[_-]?\\d(?:id|[abs](?![a-z]))?",
    "(?:pkcs|erc|bep|bip|eip|rfc)[_#-]?\\d{1,4}|chacha20|poly1305|k8s|i18n|l10n|a11y|e2e|ec2|auth0|log4j|neo4j|web3|[23]fa|3des",
    "(?<![a-z\\d])(?:s3|v\\d{1,2}(?:(?:alpha|beta)\\d)?)",
    "(?<![a-z\\d])\\d{1,4}[_+-]{0,2}(?:(?:bit|byte|char|character|digit|word|sec|second|min|minute|hour|day|week|month|year|time|factor|step|part)s?|[kmg]b|ms|st|nd|rd|th|[smhd])(?![a-z\\d])",
  ]
    .map((term) => `(?:${term})(?!\\d)`)
    .join("|"),
  "gi",
);

/** A longer value is judged by its start. */
const MAX_JUDGED = 200;

/** Takes out terms such as `base64`, `Ed25519` and `30-day`, whose digits are no sign of a secret. */
export const removeTerms = (value: string) =>
  value
    .slice(0, MAX_JUDGED)
    // As the start of a word, as in s3cret, these are a password's spelling.
    .replace(/(?<=^[sSvV]\d)(?!alpha|beta)(?=[a-z])/, "00")
    .replace(/(?<=[a-z])(?=(?:V\d{1,2}|S3)(?:[A-Z][a-z]{2}|$))/g, "_")
    .replace(TERMS, "_");

/**
 * Whether a value reads as generated, and not as words. Entropy cannot tell at these lengths, since
 * `getUserAccountById` has more of it than a hex key. So this counts the neighbouring characters that
 * words seldom have: a rare pair of letters, a stray capital, or a letter beside a digit. There must be
 * `least` of those, making up at least this `share` of the pairs.
 */
export function looksRandom(value: string, least = 4, share = 0.5): boolean {
  let [odd, usual] = [0, 0];
  for (const run of removeTerms(value).split(/[^A-Za-z\d]+/)) {
    for (let at = 1; at < run.length; at += 1) {
      const pair = run.slice(at - 1, at + 1);
      const startsWord = /^[a-z\d][A-Z][a-z]{2}/.test(run.slice(at - 1, at + 3));
      if (startsWord || /\d\d/.test(pair)) continue;
      if (COMMON_PAIRS.has(pair.toLowerCase()) && !/[a-z][A-Z]/.test(pair)) usual += 1;
      else odd += 1;
    }
  }
  return odd >= least && odd >= share * (odd + usual);
}
