import { isBase64File, mapStrings } from "@keelson/core-contracts";
import type { CredentialSpan } from "./credential-shapes.js";
import type { SecretHints, TextContext } from "./find-credentials.js";
import { findCredentials, replaceWithMarks } from "./redact-credentials.js";
import { findSecretSource } from "./secret-files.js";
import { classifyField } from "./secret-names.js";

/** Shorter field names are not scanned. No credential is that short, and most names are. */
const MIN_NAME_LENGTH = 20;

/**
 * Where the credentials in a JSON value are: the place of each text that has any, among the value's distinct texts, and
 * the spans in it. It holds none of their characters.
 */
export type Findings = readonly (readonly [text: number, spans: readonly CredentialSpan[]])[];

/** Replaces the credentials in a JSON value's strings. Returns a copy, and each credential's kind. */
export async function redactValue<Value>(
  given: Value,
  hints: SecretHints = {},
): Promise<{ value: Value; kinds: string[] }> {
  return maskValue(given, await scanValue(given, hints));
}

export async function scanValue(given: unknown, hints: SecretHints): Promise<Findings> {
  const findings: Findings[number][] = [];
  for (const [at, [text, place]] of listTexts(given).entries()) {
    const spans = await findCredentials(text, { ...hints, ...place });
    if (spans.length > 0) findings.push([at, spans]);
  }
  return findings;
}

/** Puts marks where `scanValue` found credentials in this same value. */
export function maskValue<Value>(given: Value, findings: Findings) {
  if (findings.length === 0) return { value: given, kinds: [] };
  const texts = listTexts(given);
  const redacted = new Map<string, string>();
  const kinds = findings.flatMap(([at, spans]) => {
    const [text = "", place = {}] = texts[at] ?? [];
    const masked = replaceWithMarks(text, spans);
    redacted.set(toKey(text, place), masked.text);
    return masked.kinds;
  });
  const value = changeTexts(given, (text, place) => redacted.get(toKey(text, place)) ?? text);
  return { value, kinds };
}

const toKey = (text: string, { field }: TextContext) => `${field}\0${text}`;

/** A value's distinct texts, each with where it stands. */
function listTexts(value: unknown): [string, TextContext][] {
  if (typeof value === "string") return [[value, {}]];
  const texts = new Map<string, [string, TextContext]>();
  changeTexts(value, (text, place) => texts.set(toKey(text, place), [text, place]) && text);
  return [...texts.values()];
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
