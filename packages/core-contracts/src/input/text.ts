/** Files are UTF-8. A byte-order mark is dropped, and any other encoding throws: see `fileFault`. */
export const createTextDecoder = () => new TextDecoder("utf-8", { fatal: true });

/** Code that walks a value would run out of stack far below what `JSON.parse` takes. */
export const MAX_NESTING = 128;

/** Parsing YAML takes some 200 times its size in memory. */
export const MAX_YAML_MIB = 4;

/** Looks no further than the bracket that is one too many. */
export function nestsTooDeep(json: string, levels = MAX_NESTING): boolean {
  const marks = /["[\]{}]/g;
  let depth = 0;
  while (marks.test(json)) {
    const mark = json[marks.lastIndex - 1];
    if (mark === '"') marks.lastIndex = afterString(json, marks.lastIndex);
    else depth += mark === "[" || mark === "{" ? 1 : -1;
    if (depth > levels) return true;
  }
  return false;
}

function afterString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (json[before] === "\\") before -= 1;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return json.length;
}

/** The object that a text holds as JSON, or undefined if it holds anything else. */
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

/** JSON with each number that a float cannot hold, such as a long id, written as text. */
export function quoteInexact(json: string): string {
  if (!/\d{16}|\d[eE]\+?\d{3}/.test(json)) return json;
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let [quoted, copied] = ["", 0];
  for (let found = tokens.exec(json); found; found = tokens.exec(json)) {
    const [token] = found;
    if (token === '"') tokens.lastIndex = afterString(json, tokens.lastIndex);
    else if (isInexact(token)) {
      quoted += `${json.slice(copied, found.index)}"${token}"`;
      copied = tokens.lastIndex;
    }
  }
  return quoted + json.slice(copied);
}

/** `JSON.parse`, with each number that a float cannot hold read as text. */
export function parseExactly(json: string): unknown {
  // Parsed first, since quotes around a number can turn what is not JSON into JSON.
  const value = JSON.parse(json);
  const quoted = quoteInexact(json);
  return quoted === json ? value : JSON.parse(quoted);
}
