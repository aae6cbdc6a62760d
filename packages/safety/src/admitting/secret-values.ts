import { looksRandom, removeTerms } from "./randomness.js";
import type { NameKind } from "./secret-names.js";

/**
 * How a value is written.
 * - `quoted`: a string, which is certainly no variable.
 * - `variable`: as in `DB_PASSWORD=x`, likewise.
 * - `query`: in a URL's query, likewise.
 * - `setting`: unquoted, in a config file or an option.
 * - `prose`: after "is".
 * - `code`: unquoted, where an identifier could stand.
 */
export type ValueForm = "quoted" | "variable" | "query" | "setting" | "prose" | "code";

const REFERENCE =
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+\d?$|\$env:|%[({]|%\w+%$|#\{|\{[{%]|\{[\w.]*\}|<[^<>]*>|\[redacted|(?:op|vault|arn):)/;
const SUBSTITUTION = /\$[({]|`/;
const LOCATION = /^(?:[a-z][\w+.-]{1,30}:\/\/|~\/|\.{1,2}\/|[a-z]:\\)/i;
/** A secret's name in a vault, such as `projects/shop/secrets/db/versions/1`. */
const VAULT_PATH = /^(?:[\w.-]+\/)*secrets?\/[\w.-]+\/[\w./-]+$/;
const PLACEHOLDER =
  /\.\.\.|…|\*{3}|x{4}|^(?:your|insert|enter|replace|paste|put|add)[ _-]|^your|change[ _-]?(?:me|this|it)|placeholder|[ _-]here$|^todo$/i;

/** Whether a value only says where the secret is, or where to put it. */
export const refersToSecret = (value: string) =>
  REFERENCE.test(value) ||
  LOCATION.test(value) ||
  VAULT_PATH.test(value) ||
  ((PLACEHOLDER.test(value) || SUBSTITUTION.test(value)) &&
    !looksRandom(value.replace(/x{4,}/gi, ""), 8)) ||
  (value.startsWith("/") && (value.includes(".") || !looksRandom(value, 8)));

const NUMBER =
  /^(?:-?0x[\da-f]{1,16}|#[\da-f]{6}|[\d.,_-]+[a-z]?|[v^~]?\d+(?:\.\d+)+(?:[+-][\w.]+)?)$/i;
/** Words, each with at most one digit at its end: `password2`, `newPw1Hash`, `key_1`. */
const IDENTIFIER = /^(?!.*\d[\da-z])[A-Za-z_$][\w$]*$/;
/** A variable that is named for what it holds, such as `rsa2048PrivateKey` or `password16`. */
const NAMED_FOR_A_SECRET =
  /^\w+(?:[a-z\d](?:Key|Token|Secret|Password)|_(?:key|token|secret|password))$|^(?:password|secret|token|key)_?\d\d?$/;
const SENTENCE = /\s\d{1,3}\+?\s|\b(?:must|should|least|characters|invalid|required|enter)\b/i;

/** Whether a value is a secret, given the kind of its name and how it is written. */
export function isSecretValue(kind: NameKind, value: string, form: ValueForm): boolean {
  if (kind === "cursor" || value.length < 6 || refersToSecret(value)) return false;
  const rest = removeTerms(value);
  // Where no identifier can stand, a term is only a part of the secret, as in `Python3rocks`.
  const isLiteral =
    (form === "variable" || (form === "quoted" && kind === "password")) && !/\s/.test(value);
  const hasDigit = /\d/.test(isLiteral && /[a-z]/i.test(rest) ? value : rest);
  if (/\s/.test(value))
    return kind === "password" && hasDigit && value.length <= 100 && !SENTENCE.test(value);
  if (/^\d+$/.test(value)) return kind === "password" && (form === "quoted" || form === "variable");
  if (NUMBER.test(value) || !/[a-z]/i.test(value)) return false;

  if (form === "code" && NAMED_FOR_A_SECRET.test(value)) return false;
  if (kind === "key") return value.length >= 16 && looksRandom(value, 6, 0.45);
  if (
    hasDigit
      ? looksRandom(value, 4, form === "code" ? 0.5 : 0.35)
      : value.length >= 16 && looksRandom(value, 10)
  )
    return true;
  // Where no identifier can stand, stray capitals tell a short secret from a word in any language.
  const hasStrayCapital = /quoted|variable|query/.test(form) && /[a-z][A-Z]/.test(value);
  if (hasStrayCapital && value.length >= 8 && looksRandom(value, 5, 0.6)) return true;
  if (kind === "token")
    return (
      value.length >= 8 &&
      /[a-z]\d+[a-z]|\d[a-z]+\d|\d{4}/i.test(rest.replace(/(?=[A-Z][a-z]{2})/g, "_"))
    );
  if (!hasDigit) return form === "variable" && /^[a-z]{12,}$/i.test(value) && /[a-z]/.test(value);

  if (form === "code") return !IDENTIFIER.test(rest);
  return form !== "prose" || kind === "password" || !IDENTIFIER.test(rest.replaceAll("-", "_"));
}
