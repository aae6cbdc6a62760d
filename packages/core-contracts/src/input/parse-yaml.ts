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
import { coreFault, getErrorMessage } from "../faults/fault.js";
import { check } from "./parse.js";
import { MAX_NESTING, MAX_YAML_MIB } from "./text.js";

/** The parser searches the whole document for each alias's anchor, so many aliases are slow. */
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
  // Most users have no config file, or one of comments alone, and setting up the parser would slow every command.
  const empty = text.split("\n").every((line) => /^ *(#[ -~]*)?$/.test(line))
    ? check(schema, {})
    : undefined;
  if (empty?.ok) return empty.value;

  const source = text.replace(/\r(?!\n)/g, "\n");
  const { length, excess } = measureParsablePrefix(source);
  const start = source.slice(0, length);
  if (excess) throw coreFault("invalid_input", `${file}:${start.split("\n").length}: ${excess}`);

  const lineCounter = new LineCounter();
  const toFault = (offset: number, message: string) =>
    coreFault("invalid_input", `${file}:${lineCounter.linePos(offset).line || 1}: ${message}`);

  // The parser's own check for repeated keys takes quadratic time, so `findRepeatedKey` replaces it.
  const options = {
    lineCounter,
    prettyErrors: false,
    logLevel: "error",
    uniqueKeys: false,
  } as const;
  const document = parseDocument(start, options);

  // Text pasted from a web page can have non-breaking spaces. YAML takes them for letters, and misreads the
  // line.
  const lookalike = /(?<=^[ -]*|:)\u00a0/m.exec(text);
  if (lookalike) throw toFault(lookalike.index, "Replace the non-breaking space with a plain one.");

  const [error] = document.errors;
  if (error) {
    const line = text.split(/\r\n?|\n/)[lineCounter.linePos(error.pos[0]).line - 1];
    throw toFault(error.pos[0], `${error.message}. ${suggestFix(error, line)}`);
  }

  const anchored = new Map<string, Node>();
  visit(document, {
    Node(_, node, around) {
      const refuse = (message: string) => toFault(node.range?.[0] ?? 0, message);
      if (around.filter(isCollection).length > MAX_NESTING) throw refuse(TOO_DEEP);
      const repeated = isMap(node) ? findRepeatedKey(node) : undefined;
      if (repeated)
        throw toFault(repeated.range?.[0] ?? 0, "Map keys must be unique. Correct the YAML.");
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
    throw toFault(0, `${getErrorMessage(cause)}. Use fewer aliases.`);
  }

  const result = check(schema, value);
  if (result.ok) return result.value;
  throw toFault(findFieldOffset(document, result.path), result.message);
}

/**
 * Finds how much of a text is worth parsing, and any limit that it exceeds. Nesting far past the
 * limit would exhaust the stack or the memory, and in a file that is not YAML every further word
 * would become an error of its own.
 */
function measureParsablePrefix(source: string): { length: number; excess?: string } {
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

function findRepeatedKey({ items }: YAMLMap): Node | undefined {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) continue;
    if (seen.has(key.value)) return key;
    seen.add(key.value);
  }
  return undefined;
}

function suggestFix({ message }: Error, line = ""): string {
  if (/nested mappings/i.test(message)) return "Put quotes around text that has a colon in it.";
  if (/\{.*\$\{\{|\[.*\$\{\{/.test(line))
    return "Inside brackets, put quotes around an expression.";
  return /alias/i.test(message) || line.trimStart().startsWith("*")
    ? "Put quotes around a name that starts with *."
    : "Correct the YAML.";
}

/**
 * Returns the offset at which a field is written. For a missing field, it is that of the nearest
 * enclosing one.
 */
function findFieldOffset(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const around = path.slice(0, -1);
  const parent = document.getIn(around, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : findFieldOffset(document, around);
}
