/**
 * Returns a strict UTF-8 decoder. It drops a byte-order mark, and throws on any other encoding: see
 * `toFileFault`.
 */
export const createTextDecoder = () => new TextDecoder("utf-8", { fatal: true });

/** How deep input may nest. `JSON.parse` accepts far deeper values than recursive code can walk. */
export const MAX_NESTING = 128;

/** The largest YAML file that is read. Parsing takes some 200 times the file's size in memory. */
export const MAX_YAML_MIB = 4;

/**
 * Whether JSON text nests more than `levels` deep. It stops reading at the first bracket that is
 * too deep.
 */
export function nestsTooDeep(json: string, levels = MAX_NESTING): boolean {
  const marks = /["[\]{}]/g;
  let depth = 0;
  while (marks.test(json)) {
    const mark = json[marks.lastIndex - 1];
    if (mark === '"') marks.lastIndex = findStringEnd(json, marks.lastIndex);
    else depth += mark === "[" || mark === "{" ? 1 : -1;
    if (depth > levels) return true;
  }
  return false;
}

function findStringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (json[before] === "\\") before -= 1;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return json.length;
}

/** Parses text as a JSON object. Returns undefined for invalid JSON, and for any other kind of value. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const isInexact = (token: string) =>
  /^-?\d+$/.test(token)
    ? !Number.isSafeInteger(Number(token))
    : Math.abs(Number(token)) === Infinity;

/** Puts quotes around each number in JSON text that a float cannot hold exactly, such as a long id. */
export function quoteInexactNumbers(json: string): string {
  if (!/\d{16}|\d[eE]\+?\d{3}/.test(json)) return json;
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let [quoted, copied] = ["", 0];
  for (let found = tokens.exec(json); found; found = tokens.exec(json)) {
    const [token] = found;
    if (token === '"') tokens.lastIndex = findStringEnd(json, tokens.lastIndex);
    else if (isInexact(token)) {
      quoted += `${json.slice(copied, found.index)}"${token}"`;
      copied = tokens.lastIndex;
    }
  }
  return quoted + json.slice(copied);
}

/** `JSON.parse`, with each number that a float cannot hold read as text. */
export function parseJsonExactly(json: string): unknown {
  // Parsed first, since quotes around a number can turn what is not JSON into JSON.
  const value = JSON.parse(json);
  const quoted = quoteInexactNumbers(json);
  return quoted === json ? value : JSON.parse(quoted);
}
