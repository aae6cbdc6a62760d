/** Files are UTF-8. A byte-order mark is dropped, and any other encoding throws: see `fileFault`. */
export const createTextDecoder = () => new TextDecoder("utf-8", { fatal: true });

/** Code that walks a value would run out of stack far below what `JSON.parse` takes. */
export const MAX_NESTING = 128;

/** Looks no further than the bracket that is one too many. */
export function nestsTooDeep(json: string): boolean {
  const marks = /["[\]{}]/g;
  let depth = 0;
  while (marks.test(json)) {
    const mark = json[marks.lastIndex - 1];
    if (mark === '"') marks.lastIndex = afterString(json, marks.lastIndex);
    else depth += mark === "[" || mark === "{" ? 1 : -1;
    if (depth > MAX_NESTING) return true;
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

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const isInexact = (token: string) =>
  /^-?\d+$/.test(token)
    ? !Number.isSafeInteger(Number(token))
    : Math.abs(Number(token)) === Infinity;

/** JSON with each number that a float cannot hold, such as a long id, written as text. */
export const quoteInexact = (json: string) =>
  /\d{16}|\d[eE]\+?\d{3}/.test(json)
    ? json.replace(STRING_OR_NUMBER, (token) => (isInexact(token) ? `"${token}"` : token))
    : json;
