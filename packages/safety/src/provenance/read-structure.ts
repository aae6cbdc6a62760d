import { parseJsonExactly } from "@keelson/core-contracts";
import { parseDocument, visit } from "yaml";

/** YAML is slow to parse. Past this, a result is read as prose unless it has fields to trust. */
const MAX_CASUAL_YAML = 20_000;

const PYTHON_TOKEN = /'(?:[^'\\]|\\.?)*(?:'|$)|"(?:[^"\\]|\\.?)*(?:"|$)|\b(?:True|False|None)\b/gs;
const PYTHON_WORDS: Readonly<Record<string, string>> = {
  True: "true",
  False: "false",
  None: "null",
};

/** Parses a result that is JSON, a Python literal or YAML. Returns undefined for prose. */
export function readStructure(text: string, isNeeded: boolean): unknown {
  const trimmed = text.trim();
  // YAML would read these too, but it ends a string at \' and so lets a value pose as a field.
  if (/^[[{]/.test(trimmed)) {
    return (
      tryParse(() => parseJsonExactly(trimmed)) ??
      tryParse(() => parseJsonExactly(convertPythonLiteral(trimmed))) ??
      tryParse(() => trimmed.split("\n").map(parseJsonExactly))
    );
  }
  if (!/^(- |---\s|[\w'" -]{1,80}:\s)/.test(trimmed)) return undefined;
  if (!isNeeded && trimmed.length > MAX_CASUAL_YAML) return undefined;
  return tryParse(() => {
    const document = parseDocument(trimmed, {
      schema: "failsafe",
      logLevel: "silent",
      uniqueKeys: false,
    });
    // The parser's own check for repeated keys takes quadratic time.
    let repeatsAKey = false;
    visit(document, {
      Map(_, { items }) {
        repeatsAKey ||= new Set(items.map(({ key }) => String(key))).size < items.length;
      },
    });
    return document.errors.length > 0 || repeatsAKey
      ? undefined
      : document.toJS({ maxAliasCount: 100 });
  });
}

const convertPythonLiteral = (literal: string) =>
  literal.replace(PYTHON_TOKEN, (token) => {
    const inner = token.slice(1, -1).replace(/\\(.)|"/gs, (all, escaped) => {
      if (escaped === "'") return "'";
      return escaped === "x" ? "\\u00" : escaped ? all : '\\"';
    });
    return PYTHON_WORDS[token] ?? `"${inner}"`;
  });

function tryParse(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}
