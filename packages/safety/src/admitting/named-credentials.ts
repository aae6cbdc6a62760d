import type { CredentialSpan } from "./credential-shapes.js";
import { looksRandom } from "./randomness.js";
import { classifyField, isVariableName, readNameBefore, readParentName } from "./secret-names.js";
import { isSecretValue, refersToSecret, type ValueForm } from "./secret-values.js";

/** The end of a telling name, what joins it to its value, and the value's opening quote. */
const NAMING =
  /(pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?)(?:\\{0,3}["'`]\]?|\*\*)?((?:: ?\w{1,20}(?= = ))?[ \t]{0,20}(?::=|=>|:|=)(?![=:>])(?:\*\*)?[ \t]{0,20}|(?: for [\w .-]{1,40}?)? is:? | )(b?\\{0,3}["'`])?/gi;
/** A value is judged by its start, and only a secret is read to its end. */
const BARE_START = /[^\s"'`,;&]{1,200}/y;
const BARE_REST = /[^\s"'`,;&\\]*/y;
const QUOTED_VALUE = /(?:(?!\\{0,3}["'`](?!\w))[^\n]){1,200}/y;

/** A member, a call, an index, a generic type, a struct or escaped bytes. */
const EXPRESSION =
  /^[!*+-]{0,2}[A-Za-z_$][\w$]{0,60}(?:[?!]?\.[A-Za-z_$#]|!?[(<[]|\{\w*(?:[:}]|$)|::|->)|^[({[<]|^\\[xu]/;
const DECLARATION = /(?:\b(?:const|let|var|val|type|final|readonly) |\b(?:this|self|exports)\.)$/;

/** Credentials in the words of one tool or protocol. The first capture group is the secret. */
const PHRASES: readonly [kind: string, pattern: RegExp][] = [
  ["basic", /\bAuthorization\\?["']?: ?\\?["']?Basic +([A-Za-z0-9+/]{8,}=*)/dgi],
  [
    "password",
    /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:(?![$%{<*[])([^\s"']{3,200})/dg,
  ],
  [
    "password",
    /\b(?:(?:mysql|mariadb)[\w-]{0,10}(?: [^\n|;&]{0,200}?)? -p|(?:sshpass|docker login(?: [^\n|;&]{0,200}?)?) -p ?|redis-cli(?: [^\n|;&]{0,200}?)? -a )\\?["']?(?![$%{<*[-])((?=[^\s"']{0,200}[\dA-Z])[^\s"'\\]{6,200})/dg,
  ],
];

/** Finds credentials by the words before them, as in `password: hunter22x`. */
export function findNamedCredentials(text: string): CredentialSpan[] {
  const spans = PHRASES.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ 1: value = "", indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      return refersToSecret(value) || /^[A-Z]?[a-z]+$/.test(kind === "basic" ? value : "")
        ? []
        : { start, end, kind };
    }),
  );
  let readTo = 0;
  for (const naming of text.matchAll(NAMING)) {
    const span = naming.index < readTo ? undefined : readNamedValue(text, naming);
    if (!span) continue;
    spans.push(span);
    readTo = span.end;
  }
  return spans;
}

function readNamedValue(text: string, naming: RegExpExecArray): CredentialSpan | undefined {
  const { 0: whole, 1: keyword = "", 2: joint = "", 3: quote, index } = naming;
  if (joint === " " && !/--[\w-]*$/.test(text.slice(Math.max(index - 30, 0), index))) return;
  const { name, start: nameStart } = readNameBefore(text, index + keyword.length);
  const before = text.slice(Math.max(nameStart - 200, 0), nameStart);
  const kind = classifyField(name, /^token$/i.test(name) ? readParentName(before) : "");
  // In an ARN, `secret:` comes before the secret's name. A badge's token is there to be published.
  const isPublic = (joint === ":" && /[\w}+*]:$/.test(before)) || /badge(?:\.svg)?\?$/.test(before);
  if (!kind || kind === "cursor" || isPublic) return;

  const start = index + whole.length;
  const toSpan = (value: string, form: ValueForm) => {
    if (!isSecretValue(kind, value, form)) return undefined;
    const end = start + value.length;
    const rest = value.length > 180 ? readAt(BARE_REST, text, end) : "";
    return { start, end: end + rest.length, kind: "password" };
  };
  const bare = readAt(BARE_START, text, start);
  if (quote) {
    const quoted = readAt(QUOTED_VALUE, text, start);
    // The quote may have closed a string that ends with the name, as in "token=" + value.
    if (/^[\s+,.)\]};]/.test(quoted) && !looksRandom(bare)) return;
    const isClosed = /["'`\\]/.test(text[start + quoted.length] ?? "");
    return toSpan(isClosed ? quoted : bare, "quoted");
  }

  const value = bare.replace(/\]\(.*|<\/.*|(?<![.:)\]}\\])[.:)\]}\\]{1,20}$/, "");
  const after = text.slice(start + value.length, start + value.length + 20);
  const form = findForm(name, joint, before, after);
  const isCode =
    (EXPRESSION.test(value) &&
      form !== "variable" &&
      !isDottedToken(value) &&
      !isScrambled(value)) ||
    (form !== "variable" && DECLARATION.test(before + name.replace(/[\w$-]*$/, ""))) ||
    (joint.includes(" =") && /^;(?!\S)/.test(after)) ||
    /:=|=>/.test(joint);
  return isCode ? undefined : toSpan(value, form);
}

function readAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** Some vendors' tokens have dots in them, as a chain of members does. */
const isDottedToken = (value: string) =>
  /^[\w.-]+$/.test(value) && value.split(".").some((part) => looksRandom(part, 10));

/** A generated password may start as a call or an index does, by chance. */
const isScrambled = (value: string) =>
  /\d/.test(value) && !/\\|^[({[<]/.test(value) && looksRandom(value, 5, 0.6);

function findForm(name: string, joint: string, before: string, after: string): ValueForm {
  if (joint === "=" && /[\w/][?&]$/.test(before)) return "query";
  if (/ is:? $/.test(joint)) return "prose";
  if (joint === "=" && isVariableName(name) && !/^[,)]/.test(after)) return "variable";
  if (joint.includes(" =") || /^(?:[,)]| ?[={|}?])/.test(after)) return "code";
  return joint.includes(":") && after.startsWith(";") ? "code" : "setting";
}
