import { flattenFields, type JsonField } from "../policy/fields.js";
import { splitToolName } from "./infer-rule.js";

const HEADER = /^([A-Z][\w -]{0,24}):(?: (.*))?$/;
const SENDER_LINE = /^[^\p{L}\n]{0,8}(?:from|sender|author)\**:/imu;

/**
 * Reads the fields of a result that is mail in plain text: headers, an empty line and a body. A body can imitate
 * headers, so only the first block counts, unless the tool lists messages and returns nothing but headers.
 */
export function readPlainMail(tool: string, text: string): JsonField[] | undefined {
  if (!/^From: /m.test(text.slice(0, 2000))) return undefined;
  const [first = "", ...rest] = text.trim().split(/\r?\n\r?\n/);
  const headers = parseHeaders(first);
  if (!headers) return undefined;
  if (splitToolName(tool).some((word) => /^(?:list|search)$/.test(word))) {
    const others = rest.map(parseHeaders);
    return others.every(Boolean) ? flattenFields([headers, ...others]) : undefined;
  }
  const body = rest.join("\n\n");
  // With a second sender in it, there is no telling who wrote which part.
  return SENDER_LINE.test(body) ? undefined : flattenFields({ ...headers, body });
}

function parseHeaders(block: string): Record<string, string> | undefined {
  const headers = new Map<string, string>();
  for (const line of block.split(/\r?\n/)) {
    const [, name, value = ""] = HEADER.exec(line) ?? [];
    if (!name || headers.has(name)) return undefined;
    headers.set(name, value);
  }
  return headers.has("From") ? Object.fromEntries(headers) : undefined;
}
