import type { CredentialSpan } from "./credential-shapes.js";
import { looksRandom } from "./randomness.js";
import type { SecretFormat, SecretSource } from "./secret-files.js";
import { classifyName, isVariableName, toWords } from "./secret-names.js";
import { refersToSecret } from "./secret-values.js";

/* In a file of secrets, a value is one unless its name or its form says otherwise. Lines may have numbers or a diff's signs before them. */

const SETTING =
  /(?<!\w)([A-Za-z_][\w.-]{0,100})(\\?["']?[ \t]{0,20}(?:=(?![=>])|:(?=[ "]))[ \t]{0,20})/g;
const QUOTED = /"((?:[^"\\]|\\.){0,10000})"|'([^']{0,10000})'|\\"([^"\n]{0,10000})\\"/sy;
/** Up to a comment. Some passwords are several words. */
const REST_OF_LINE = /(?:[^\s\0]|[ \t](?=[\w-]+(?:[ \t\r\n]|$))){0,10000}/y;
/** In a command nothing that the shell would run is hidden, since a person may have to approve it. */
const SHELL_WORD = /[^\s"'`;&|<>()]{0,10000}/y;
const HERE_DOCUMENT = /\b(?:cat|tee)\b[^\n|]{0,200}<<-? ?["']?(\w{1,40})["']?[^\n|]{0,200}\n/g;

const POSITIONAL = {
  netrc: /\b(?:password|account)[ \t]+("[^"\n]{1,500}"|\S{1,500})/dg,
  pgpass: /:(?:\d{1,5}|\*):[^\s:]{1,100}:[^\s:]{1,100}:([^\r\n]{1,500})/dg,
};

const SECRET_WORD =
  /(?:secrets?|pass(?:word|wd|phrase|code)s?|tokens?|apikey|\b(?:keys?|pass|pwd?|salt|pepper|auth|credentials?|pin|mnemonic|seed phrase|pat))\b/;
/** Names such as `DBPASS` and `MASTERKEY`, but for ordinary words that end alike. */
const JOINED_SECRET_WORD =
  /(?<!by|com|sur|mon|hot|tur|don|hoc|joc|whis|pub|site|sort|cache)(?:pass|pwd|key|salt)$/;
/** A last word that makes a setting one about a secret, as in `TOKEN_TTL`. */
const ABOUT_A_SECRET =
  /\b(?:ur[il]|host|domain|endpoint|port|path|file|dir|sock|name|user|username|email|ids?|arn|ttl|expiry|expires?|expiration|in|lifetime|timeout|age|seconds|minutes|hours|days|ms|length|size|rounds|limit|algorithm|alg|type|mode|method|provider|driver|strategy|header|prefix|issuer|audience|scopes?|region|version|enabled|required|store|backend|policy)$|^(?:old)?pwd$|\bmax\b/;
const PUBLIC =
  /\b(?:public|publishable|site key)\b|(?<!session )\b(?:ids?|sha|commit|revision|digest|checksum|version|host|hostname|bucket|arn|region|model|path|dir)$/;
const DECLARATION = /\b(?:const|let|var|val|static|readonly|final(?: \w+)?) $/;
/** Words that start a line of a log or of a test's output, as in `PASS: login`. */
const LOG_LABEL = /^(?:PASS|AUTH)$/;
const HARMLESS = /^(?:true|false|yes|no|on|off|null|none|nil|undefined|\d{1,3}|[{[|>]-?)$/i;

/** Finds the secret values in the text of such a file, or in a command that writes to one. */
export function findSecretSettings(
  text: string,
  format: SecretFormat,
  isCommand = false,
): CredentialSpan[] {
  if (format === "netrc" || format === "pgpass")
    return [...text.matchAll(POSITIONAL[format])].flatMap(({ 1: found = "", indices }) => {
      const value = isCommand ? found.replace(/[\s"'`;&|<>()].*/, "") : found;
      return !value || refersToSecret(value) ? [] : toSpan(indices?.[1]?.[0] ?? 0, value);
    });

  const documents = isCommand ? findHereDocuments(text) : [];
  const spans: CredentialSpan[][] = [];
  let readTo = 0;
  for (const { 0: lead, 1: name = "", 2: joint = "", index } of text.matchAll(SETTING)) {
    if (index < readTo || !isSetting(text, index, name, joint, format)) continue;
    while ((documents[0]?.end ?? Infinity) < index) documents.shift();
    const isInShell = isCommand && index < (documents[0]?.start ?? Infinity);
    const { start, value } = readValue(text, index + lead.length, isInShell, text[index - 1]);
    const found = isInShell && /\$\(|`/.test(value) ? [] : findInSetting(name, value, start);
    spans.push(found);
    if (found.length > 0 || !/\s/.test(value)) readTo = start + value.length;
  }
  return spans.flat();
}

/** Other output may stand beside a `.env` file's, such as source code with `sort(key=len)` in it, or a log. */
function isSetting(text: string, at: number, name: string, joint: string, format: SecretFormat) {
  if (format !== "env") return true;
  const before = text.slice(Math.max(at - 30, 0), at);
  if (DECLARATION.test(before) && joint.startsWith(" ")) return false;
  const value = text.slice(at + name.length + joint.length, at + name.length + joint.length + 100);
  if (joint.startsWith(":") && LOG_LABEL.test(name) && !/^["']/.test(value)) return false;
  if (isVariableName(name)) return true;
  return joint === "=" && /(?:^|\n|\d[→\t:]|[+-]|# ?|export |["'])$/.test(before);
}

function readValue(text: string, at: number, isInShell: boolean, before = "") {
  const plain = isInShell ? SHELL_WORD : REST_OF_LINE;
  [QUOTED.lastIndex, plain.lastIndex] = [at, at];
  // In `grep "API_KEY=" .env`, the quote closes a string.
  const isEnclosed = /["']/.test(before) && !/["']/.test(text.slice(at - 3, at));
  const [, double, single, escaped] =
    (!(isEnclosed && text[at] === before) && QUOTED.exec(text)) || [];
  const quoted = double ?? single ?? escaped;
  if (quoted !== undefined) return { start: at + (escaped === undefined ? 1 : 2), value: quoted };
  // The file's text may itself be a string in JSON, which ends with its last value.
  const [value = ""] = (plain.exec(text)?.[0] ?? "").split(/"(?=,"|,?$|[}\]]+(?:,|$))/, 1);
  return { start: at, value: isEnclosed ? (value.split(before)[0] ?? "") : value };
}

function findInSetting(name: string, value: string, start: number): CredentialSpan[] {
  if (value === "" || HARMLESS.test(value) || classifyName(name) === "cursor") return [];
  const words = toWords(name);
  const isPublic = PUBLIC.test(words) && !/secret|pass|private/.test(words);
  if (isPublic) return [];
  const isNamed =
    (SECRET_WORD.test(words) || JOINED_SECRET_WORD.test(words)) &&
    !ABOUT_A_SECRET.test(words) &&
    name !== "key";
  const isPattern = /^\.[*+]|^[\w.]+[([].*[)\]][,;]?$|^(?:process\.env|os\.environ)/.test(value);
  if (isNamed && !refersToSecret(value) && !isPattern) return [toSpan(start, value)];

  // A URL or a list keeps all but its generated parts, such as a webhook's last step.
  if (/[\s:;,]|^[/~.]/.test(value))
    return /^[/~.]/.test(value)
      ? []
      : [...value.matchAll(/(?<![\w+.-])[\w+-]{20,}(?![\w+-]*\.[a-z])/g)].flatMap(
          ({ 0: run, index }) => (looksRandom(run, 10) ? toSpan(start + index, run) : []),
        );
  const isHost = /^[a-z\d@.-]+\.[a-z]{2,}$/.test(value);
  return !isHost && !refersToSecret(value) && looksRandom(value, 6, 0.45)
    ? [toSpan(start, value)]
    : [];
}

/** Finds values that stand alone on a line, in the output of a call that is known to print one. */
export function findBareValues(text: string, bare: SecretSource["bare"]): CredentialSpan[] {
  const isOnlyLine = bare === "surely" && !text.trim().includes("\n");
  return [...text.matchAll(/^"?([^\s"]{6,})"?\r?$/dgm)].flatMap(({ 1: value = "", indices }) => {
    const isSecret = (isOnlyLine || looksRandom(value, 7)) && !/^\w+=[^=]/.test(value);
    return isSecret && !HARMLESS.test(value) && !refersToSecret(value)
      ? toSpan(indices?.[1]?.[0] ?? 0, value)
      : [];
  });
}

function findHereDocuments(command: string) {
  const documents: { start: number; end: number }[] = [];
  for (const { 0: opening, 1: word, index } of command.matchAll(HERE_DOCUMENT)) {
    if (index < (documents.at(-1)?.end ?? 0)) continue;
    const start = index + opening.length;
    const end = command.indexOf(`\n${word}`, start - 1);
    documents.push({ start, end: end === -1 ? command.length : end });
  }
  return documents;
}

const toSpan = (start: number, value: string): CredentialSpan => ({
  start,
  end: start + value.length,
  kind: "password",
});
