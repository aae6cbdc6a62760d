export interface CredentialSpan {
  readonly start: number;
  readonly end: number;
  readonly kind: string;
}

const NAMED =
  "(?:password|passwd|passphrase|_pass|_pwd|secret|token|(?:api|access|secret|private)[ _-]?key)";
/**
 * Matches a likely secret. It must have a digit and a letter, and must not look like a variable,
 * call, path, type or a term such as base64.
 */
const VALUE = String.raw`(?![$%{<(\[/~.]|[a-z_]\w{0,60}(?:\.[a-z_]|[(<\[])|(?:base|sha|utf|aes|rsa|uint|int)-?\d)(?=[^\s"'\x60]{0,200}\d)(?=[^\s"'\x60]{0,200}[a-z])([^\s"'\x60,;&]{5,500}[^\s"'\x60,;&.)])`;

/**
 * Formats that are checked without loading secretlint, and formats that secretlint misses. The
 * first capture group is the secret.
 */
const SHAPES: readonly [kind: string, pattern: RegExp][] = [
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
  ],
  ["jwt", /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg],
  ["bearer", /\bBearer +((?=[\w.~+/-]{0,200}\d)[\w~+/-][\w.~+/-]{18,}[\w~+/-]=*)/dg],
  [
    "privatekey",
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s+[\w+/=\s]{16,}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)/dg,
  ],
  ["password", /:\/\/[^\s:/@]{0,100}:(?![$%{<*])([^\s/@]{3,200})@/dg],
];

/** Credentials that are recognised by the words before them, as in `password: hunter22x`. */
const NAMINGS: typeof SHAPES = [
  ["basic", /\bAuthorization["']?: ?["']?Basic +([A-Za-z0-9+/]{8,}=*)/dgi],
  [
    "password",
    /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:(?![$%{<*])([^\s"']{3,200})/dg,
  ],
  ["password", /pass(?:word|phrase)["']? ?[:=] ?"(?![$%{<])(?=[^"\n]{0,100}\d)([^"\n]{6,100})"/dgi],
  [
    "password",
    new RegExp(
      String.raw`${NAMED}\\?["']?(?: ?[:=] ?|(?: for [\w .-]{1,40})? is:? |(?<=--[a-z_-]{5,12}) )\\?["'\x60]?${VALUE}`,
      "dgi",
    ),
  ],
];

export const findFormattedCredentials = (text: string) => findAll(SHAPES, text);
export const findNamedCredentials = (text: string) => findAll(NAMINGS, text);

function findAll(patterns: typeof SHAPES, text: string): CredentialSpan[] {
  return patterns
    .filter(([, pattern]) => text.search(pattern) !== -1)
    .flatMap(([kind, pattern]) =>
      [...text.matchAll(pattern)].map(({ indices }) => {
        const [start = 0, end = 0] = indices?.[1] ?? [];
        return { start, end, kind };
      }),
    );
}
