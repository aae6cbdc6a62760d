/**
 * What a name says of its value.
 * - `password`: a person may have chosen it, so it can read like words.
 * - `credential`: a secret, an API key, or a token that gives access.
 * - `token`: it may as well be a lexer's or a model's, so only its value can tell.
 * - `key`: likewise, and most keys are names in a map.
 * - `cursor`: it says where a listing goes on, or names a request, and the model has to send it back.
 */
export type NameKind = "password" | "credential" | "token" | "key" | "cursor";

const PAGING = "page|paging|pagination|next|continuation|starting";
const POSITION =
  "prev|previous|continue|sync|cursor|resume|resumption|skip|delta|scroll|forward|backward|start|marker|offset|seek|after|before|more|iterator|position|bookmark|sequence|batch|progress|change|changes|lock|idempotency|idempotence|request|update|creation|import|export|action|cancel|cancellation";
const PAGING_TOKEN = new RegExp(`(?:^| |next)(?:${PAGING}) ?token$`);
const POSITION_TOKEN = new RegExp(`(?:^| )(?:${POSITION}) ?token$|^next (?:\\w+ ){1,2}token$`);
const CURSOR =
  /(?:^| )(?:cursor|marker|continuation|continue|after|before|bookmark|offset|next|prev|previous|page|paging|pagination|scroll id|(?:next|page|pagination|start|evaluated) key)$/;

const PASSWORD = /pass ?(?:word|wd|phrase)$| (?:pass|pwd)$/;
const CREDENTIAL =
  /secret$|(?:api|access|secret|private) ?key$|secret key base$|(?:access|auth|api|refresh|bearer|session|security|bot|personal|private|secret|admin|deploy) ?token$/;
const KEY =
  /(?:^| )(?:encryption|signing|session|master|app|application|license|auth|client|account|subscription|hmac|jwt|service|admin|shared|consumer|cookie|deploy|webhook) ?key$/;

/** The words of `nextPageToken`, `X-Api-Key` or `DB_PASSWORD_2`, in lower case with spaces between. */
export const toWords = (name: string) =>
  name
    .slice(-100)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .trim();

/** Whether a name is written as an environment variable's is. */
export const isVariableName = (name: string) => /^[A-Z][A-Z\d_]+$/.test(name);

/** Says what kind of value a name stands for, if it bears on secrets. */
export function classifyName(name: string): NameKind | undefined {
  const words = toWords(name);
  if (PASSWORD.test(words)) return "password";
  if (CREDENTIAL.test(words)) return "credential";
  if (PAGING_TOKEN.test(words)) return "cursor";
  // SYNC_TOKEN and CURSOR_TOKEN are more likely to open a service of that name.
  if (isVariableName(name) && words.endsWith(" token")) return "credential";
  // AWS calls an idempotency key this. Vault's `client_token` is a credential.
  if (/(?:^|\.)(?:[cC]lientToken|--client-token)$/.test(name)) return "cursor";
  if (POSITION_TOKEN.test(words) || CURSOR.test(words)) return "cursor";
  if (/token$|^(?:pass|pwd)$/.test(words)) return "token";
  const isOwnKey = isVariableName(name) && words.endsWith(" key") && !/pub|site key/.test(words);
  return isOwnKey || KEY.test(words) ? "key" : undefined;
}

/** The kind of a field's name, where `token` inside `pagination` or `next` is a cursor too. */
export const classifyField = (field: string, parent = "") =>
  /^token$/i.test(field) && classifyName(parent.replace(/_?(?:info|link|url)$/i, "")) === "cursor"
    ? "cursor"
    : classifyName(field);

/** Reads the name that ends at `end`. A word before a bare `token` or `key` counts, as in "page token". */
export function readNameBefore(text: string, end: number): { name: string; start: number } {
  let start = end;
  while (start > 0 && end - start < 100 && /[\w$-]/.test(text[start - 1] ?? "")) start -= 1;
  const own = text.slice(start, end);
  const before = /^(?:token|key)$/i.test(own)
    ? /\b[a-z]{1,20}[ .]$/i.exec(text.slice(Math.max(start - 22, 0), start))?.[0]
    : undefined;
  return { name: (before ?? "") + own, start };
}

/** The field that opens just before a name, or whose link the name is in. */
export const readParentName = (before: string) =>
  /(\w{1,40})\\?["']?: ?(?:\{\s*\\?["']?|\\?["']?https?:[^\s"']*[?&])$/.exec(before)?.[1];
