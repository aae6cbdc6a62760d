import { isBase64File, mapStrings } from "@keelson/core-contracts";
import type { SecretHints, TextContext } from "./find-credentials.js";
import { redactCredentials } from "./redact-credentials.js";
import { findSecretSource } from "./secret-files.js";
import { classifyField } from "./secret-names.js";

/** Shorter field names are not scanned. No credential is that short, and most names are. */
const MIN_NAME_LENGTH = 20;

/** Replaces the credentials in a JSON value's strings. Returns a copy, and each credential's kind. */
export async function redactValue<Value>(
  given: Value,
  hints: SecretHints = {},
): Promise<{ value: Value; kinds: string[] }> {
  const toKey = (text: string, { field }: TextContext) => `${field}\0${text}`;
  const texts = new Map<string, [string, TextContext]>();
  changeTexts(given, (text, place) => texts.set(toKey(text, place), [text, place]) && text);

  const redacted = new Map<string, string>();
  const kinds: string[][] = [];
  for (const [key, [text, place]] of texts) {
    const found = await redactCredentials(text, { ...hints, ...place });
    if (found.kinds.length === 0) continue;
    redacted.set(key, found.text);
    kinds.push(found.kinds);
  }
  if (redacted.size === 0) return { value: given, kinds: [] };
  const value = changeTexts(given, (text, place) => redacted.get(toKey(text, place)) ?? text);
  return { value, kinds: kinds.flat() };
}

/** Replaces the credentials in a call's arguments, and the secret values that it writes to a file such as `.env`. */
export const redactArguments = <Value>(args: Value) =>
  redactValue(args, { source: findSecretSource(args) });

function changeTexts<Value>(
  value: Value,
  change: (text: string, place: TextContext) => string,
): Value {
  const cursors = new Set(listNestedCursors(value));
  const changeField = (text: string, field?: string) => {
    // MCP sends a file as a base64 `blob`, even when the file is text.
    const decoded = field === "blob" ? Buffer.from(text, "base64").toString() : "\ufffd";
    if (decoded.includes("\ufffd"))
      return isBase64File(text, field)
        ? text
        : change(text, { field: cursors.has(text) ? "cursor" : field });
    const changed = change(decoded, {});
    return changed === decoded ? text : Buffer.from(changed).toString("base64");
  };
  return mapStrings(value, changeField, (name) =>
    name.length < MIN_NAME_LENGTH ? name : change(name, { field: "name" }),
  );
}

/** The cursors that only the field around them gives away, as in `{ pagination: { token } }`. */
function listNestedCursors(value: unknown, parent = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => {
    if (typeof item !== "string") return listNestedCursors(item, name);
    return /^token$/i.test(name) && classifyField(name, parent) === "cursor" ? item : [];
  });
}
