import { unescape as percentDecoded } from "node:querystring";

const toCharacter = (code: number) => (code <= 0x10ffff ? String.fromCodePoint(code) : "");
const NAMED: Readonly<Record<string, string>> = { amp: "&", commat: "@", period: ".", sol: "/" };

/** Decodes a run if its bytes are text, and pads it with spaces. Any other run is left as it is. */
function decodeRun(encoded: string, encoding: "hex" | "base64"): string {
  const text = Buffer.from(encoded, encoding).toString();
  return /^[^\p{Cc}\ufffd]+$/u.test(text.replace(/\s/g, " ")) ? ` ${text} ` : encoded;
}

const DECODERS: readonly [RegExp, (match: string, part: string) => string][] = [
  // YAML breaks a long quoted line with a backslash.
  [/\\\r?\n[ \t]*\\?/g, () => ""],
  [/\\[nrt]/g, () => " "],
  [/\\(u[\da-f]{4}|x[\da-f]{2})/gi, (_, code) => toCharacter(Number.parseInt(code.slice(1), 16))],
  [/(?:%[\da-f]{2})+/gi, (run) => percentDecoded(run)],
  [/&#(x[\da-f]{1,6}|\d{1,7});/gi, (_, code) => toCharacter(Number(`0${code}`))],
  [/&(amp|commat|period|sol);/g, (_, name) => NAMED[name] ?? ""],
  // Tag characters are an invisible copy of ASCII, which models read.
  [
    /[\u{e0020}-\u{e007e}]+/gu,
    (run) => ` ${run.replace(/./gu, (tag) => toCharacter((tag.codePointAt(0) ?? 0) - 0xe0000))} `,
  ],
  [/ ?[[({]at[\])}] ?| at (?=[\w-]{1,63}(?:\.[a-z]| dot ))/gi, () => "@"],
  [/ ?[[({]dot[\])}] ?| dot /gi, () => "."],
  [/\b(?:[\da-f]{2}){6,5000}\b/gi, (run) => decodeRun(run, "hex")],
  [/(?<![\w+/-])[\w+/-]{12,100000}={0,2}/g, (run) => decodeRun(run, "base64")],
  [/(?<=\/)[\w+-]{16,10000}={0,2}/g, (run) => decodeRun(run, "base64")],
];

/** A cheap filter: every decoder needs a match of this, and most texts have none. */
const MAY_BE_ENCODED = /[\\%&[({\udb40]| (?:at|dot) |[\w+/-]{12}/i;

/** Returns a text, followed by what a model would read through its escapes and encodings, up to two layers deep. */
export function listDecodings(text: string): string[] {
  const readings = [text];
  if (!MAY_BE_ENCODED.test(text)) return readings;
  for (let last = text; readings.length < 3; ) {
    const next = DECODERS.reduce((some, [pattern, decode]) => some.replace(pattern, decode), last);
    if (next === last) break;
    readings.push(next);
    last = next;
  }
  return readings;
}
