import { isBase64File, mapStrings } from "@keelson/core-contracts";
import { redactCredentials } from "./redact-credentials.js";

/** Shorter field names are not scanned. No credential is that short, and most names are. */
const MIN_NAME_LENGTH = 20;

const CURSOR = /^(?:next_?)?(?:page|next|sync|continuation|cursor|progress)_?token$/i;

/**
 * Text to scan in front of a value, since the field's name may be the only sign of a password.
 * Pagination cursors such as `next_token` are exempt.
 */
const buildFieldPrefix = (field = "") =>
  /^authorization$/i.test(field)
    ? "Authorization: "
    : /pass|secret|token|key/i.test(field) && !CURSOR.test(field)
      ? `${field.replace(/\W/g, "_")}=`
      : "";

/** Replaces the credentials in a JSON value's strings. Returns a copy, and each credential's kind. */
export async function redactValue<Value>(given: Value): Promise<{ value: Value; kinds: string[] }> {
  const texts = new Set<string>();
  changeTexts(given, (text) => texts.add(text) && text);

  const redacted = new Map<string, string>();
  const kinds: string[] = [];
  for (const text of texts) {
    const found = await redactCredentials(text);
    if (found.kinds.length > 0) redacted.set(text, found.text);
    kinds.push(...found.kinds);
  }
  return {
    value: kinds.length > 0 ? changeTexts(given, (text) => redacted.get(text) ?? text) : given,
    kinds,
  };
}

function changeTexts<Value>(value: Value, change: (text: string) => string): Value {
  const changeField = (text: string, field?: string) => {
    // MCP sends a file as a base64 `blob`, even when the file is text.
    const decoded = field === "blob" ? Buffer.from(text, "base64").toString() : "\ufffd";
    if (!decoded.includes("\ufffd"))
      return change(decoded) === decoded ? text : Buffer.from(change(decoded)).toString("base64");
    if (isBase64File(text, field)) return text;
    const lead = buildFieldPrefix(field);
    const whole = change(lead + text);
    return whole.startsWith(lead) ? whole.slice(lead.length) : whole;
  };
  return mapStrings(value, changeField, (name) =>
    name.length < MIN_NAME_LENGTH ? name : change(name),
  );
}
