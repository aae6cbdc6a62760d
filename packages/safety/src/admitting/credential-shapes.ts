import { looksRandom } from "./randomness.js";
import { classifyField, readNameBefore, readParentName } from "./secret-names.js";

export interface CredentialSpan {
  readonly start: number;
  readonly end: number;
  readonly kind: string;
}

/** Whether a value is more than words and small numbers with dashes between them. */
const isGenerated = (value: string) =>
  looksRandom(value) || /\d{6}|(?<![A-Za-z\d])(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{20}/.test(value);

/**
 * Formats that are checked without loading secretlint, and formats that secretlint misses. The
 * first capture group is the secret. Where an identifier could have the format too, a test follows.
 */
const SHAPES: readonly [kind: string, pattern: RegExp, test?: (value: string) => boolean][] = [
  ["keelson", /\b(keel_[\w-]{43})/dg],
  ["aws", /\b((?:AKIA|ASIA)[A-Z0-9]{16})\b/dg],
  ["google", /\b(AIza[\w-]{35})/dg],
  ["github", /\b(gh[pousr]_[A-Za-z0-9]{30,255})/dg],
  ["github", /\b(github_pat_\w{82})/dg],
  ["slack", /\b(x(?:ox[abpors]|app)-\d[A-Za-z0-9-]{10,250})/dg],
  ["npm", /\b(npm_[A-Za-z0-9]{36})\b/dg],
  ["sendgrid", /\b(SG\.[\w-]{22}\.[\w-]{43})/dg],
  ["telegram", /(?<!\d)(\d{8,12}:AA[\w-]{33})/dg],
  [
    "api-key",
    /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|glpat-|hf_)(?=[\w-]{0,40}\d)[\w-]{20,})/dg,
    (value) => /^[sr]k_|^whsec_|^glpat-/.test(value) || isGenerated(value),
  ],
  ["jwt", /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg],
  ["bearer", /\bBearer +((?=[\w.~+/-]{0,200}\d)[\w~+/-][\w.~+/-]{18,}[\w~+/-]=*)/dg, isGenerated],
  [
    "privatekey",
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+[\w+/=\s]{16,}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)/dg,
  ],
  // A port is no password, whatever address comes later in the query. Nor is an image's tag.
  [
    "password",
    /:\/\/(?!\[)[^\s:/@"]{0,100}:(?![${<*[]|%[(s]|\d+[?#',]|x-oauth-basic@)([^\s/"]{3,200})@(?!sha256:)/dg,
  ],
  ["password", /:\/\/([\w-]{20,200})(?::x-oauth-basic)?@/dg, (value) => looksRandom(value, 8)],
];

/** Finds credentials by their format. `isCursor` says that the text is a cursor's value. */
export function findFormattedCredentials(text: string, isCursor = false): CredentialSpan[] {
  return SHAPES.filter(([, pattern]) => text.search(pattern) !== -1).flatMap(
    ([kind, pattern, test]) =>
      [...text.matchAll(pattern)].flatMap(({ 1: value = "", indices }) => {
        const [start = 0, end = 0] = indices?.[1] ?? [];
        // Some services sign their cursors, which gives them the form of a JWT.
        const isSignedCursor =
          kind === "jwt" && (start === 0 ? isCursor : followsCursorName(text, start));
        return isSignedCursor || test?.(value) === false ? [] : { start, end, kind };
      }),
  );
}

function followsCursorName(text: string, start: number): boolean {
  const before = text.slice(Math.max(start - 200, 0), start);
  const joint = /\\{0,3}["']?(?: ?[:=>] ?| is | )\\{0,3}["'`]?$/.exec(before);
  if (!joint) return false;
  const { name, start: nameStart } = readNameBefore(before, joint.index);
  const isPlainWord = /^ (?:is )?["'`]?$/.test(joint[0]) && !/^--|token$|cursor$/i.test(name);
  return (
    !isPlainWord && classifyField(name, readParentName(before.slice(0, nameStart))) === "cursor"
  );
}
