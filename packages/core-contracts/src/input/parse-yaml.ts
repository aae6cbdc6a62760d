import {
  CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  parseDocument,
  visit,
  type YAMLMap,
} from "yaml";
import type { z } from "zod";
import { coreFault, messageOf } from "../faults/fault.js";
import { check } from "./parse.js";
import { MAX_NESTING, MAX_YAML_MIB } from "./text.js";

/** The parser searches the document for what each one names. */
const MAX_ALIASES = 1000;
const TOO_MANY_ALIASES = "It may have at most 1,000 aliases.";
const TOO_DEEP = `It may nest at most ${MAX_NESTING} deep.`;

/** Parses a YAML file's text. Every error names `file` and the line. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
): z.output<Schema> {
  if (text.length > MAX_YAML_MIB * 1024 * 1024) {
    const message = `${file} may be at most ${MAX_YAML_MIB} MiB. Make it smaller.`;
    throw coreFault("input_too_large", message);
  }
  const source = text.replace(/\r(?!\n)/g, "\n");
  const { length, excess } = survey(source);
  const start = source.slice(0, length);
  if (excess) throw coreFault("invalid_input", `${file}:${start.split("\n").length}: ${excess}`);

  const lineCounter = new LineCounter();
  const mistake = (offset: number, message: string) =>
    coreFault("invalid_input", `${file}:${lineCounter.linePos(offset).line || 1}: ${message}`);

  // The parser's own check of keys compares each with every other.
  const options = {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
    uniqueKeys: false,
  } as const;
  const document = parseDocument(start, options);

  // Pasted from a web page, it looks like a space. YAML takes it for a letter, and so misreads the line.
  const lookalike = /(?<=^[ -]*|:)\u00a0/m.exec(text);
  if (lookalike) throw mistake(lookalike.index, "Replace the non-breaking space with a plain one.");

  const [error] = document.errors;
  if (error) {
    const line = text.split(/\r\n?|\n/)[lineCounter.linePos(error.pos[0]).line - 1];
    throw mistake(error.pos[0], `${error.message}. ${adviceFor(error, line)}`);
  }

  const anchored = new Map<string, Node>();
  visit(document, {
    Node(_, node, around) {
      const refuse = (message: string) => mistake(node.range?.[0] ?? 0, message);
      if (around.filter(isCollection).length > MAX_NESTING) throw refuse(TOO_DEEP);
      const repeated = isMap(node) ? repeatedKeyIn(node) : undefined;
      if (repeated)
        throw mistake(repeated.range?.[0] ?? 0, "Map keys must be unique. Correct the YAML.");
      if (node.anchor) anchored.set(node.anchor, node);
      if (!isAlias(node)) return;
      const named = anchored.get(node.source);
      if (!named) throw refuse(`Put quotes around *${node.source}, or YAML takes it for an alias.`);
      if (around.includes(named))
        throw refuse(`*${node.source} is inside what it names. Move it out.`);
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

/**
 * How much of a text is worth parsing. Nesting far past the limit would use up the stack or the
 * memory, and in a file that is not YAML every further word would become an error of its own.
 */
function survey(source: string): { length: number; excess?: string } {
  const parser = new Parser();
  let aliases = 0;
  for (const lexeme of new Lexer().lex(source)) {
    const isBroken = Array.from(parser.next(lexeme)).some(({ type }) => type === "error");
    if (CST.tokenType(lexeme) === "alias") aliases += 1;
    const length = parser.offset;
    if (parser.stack.length > 2 * MAX_NESTING) return { length, excess: TOO_DEEP };
    if (aliases > MAX_ALIASES) return { length, excess: TOO_MANY_ALIASES };
    if (isBroken) return { length };
  }
  return { length: source.length };
}

function repeatedKeyIn({ items }: YAMLMap): Node | undefined {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) continue;
    if (seen.has(key.value)) return key;
    seen.add(key.value);
  }
  return undefined;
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
