import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { coreFault, messageOf } from "../faults/fault.js";
import { check } from "./parse.js";

/** Parses a YAML file's text. Every error names `file` and the line. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const mistake = (offset: number, message: string) =>
    coreFault("invalid_input", `${file}:${lineCounter.linePos(offset).line || 1}: ${message}`);

  const options = { lineCounter, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), options);

  // Pasted from a web page, it looks like a space. YAML takes it for a letter, and so misreads the line.
  const lookalike = /(?<=^[ -]*|:)\u00a0/m.exec(text);
  if (lookalike) throw mistake(lookalike.index, "Replace the non-breaking space with a plain one.");

  const [error] = document.errors;
  if (error) {
    const line = text.split(/\r\n?|\n/)[lineCounter.linePos(error.pos[0]).line - 1];
    throw mistake(error.pos[0], `${error.message}. ${adviceFor(error, line)}`);
  }

  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw mistake(
        alias.range?.[0] ?? 0,
        `Put quotes around *${alias.source}, or YAML takes it for an alias.`,
      );
    },
  });

  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (cause) {
    throw mistake(0, `${messageOf(cause)}. Use fewer aliases.`);
  }

  const result = check(schema, value);
  if (result.ok) return result.value;
  throw mistake(offsetOf(document, result.path), result.message);
}

function adviceFor({ message }: Error, line = ""): string {
  if (/nested mappings/i.test(message)) return "Put quotes around text that has a colon in it.";
  if (/\{.*\$\{\{|\[.*\$\{\{/.test(line))
    return "Inside brackets, put quotes around an expression.";
  return /alias/i.test(message) || line.trimStart().startsWith("*")
    ? "Put quotes around a name that starts with *."
    : "Correct the YAML.";
}

/** Where a field is written or, if it is missing, the nearest field around it. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const around = path.slice(0, -1);
  const parent = document.getIn(around, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, around);
}
