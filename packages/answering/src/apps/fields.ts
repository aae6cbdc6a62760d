/*
 * Reads an event's data by field. A path is names joined by dots, such as `card.number`. The items
 * of a list share the list's path.
 */

export type DataField = readonly [path: string, value: string];

export const isUnder = (path: string, parents: readonly string[]) =>
  parents.some((parent) => path === parent || path.startsWith(`${parent}.`));

const joinPath = (path: string, name: string) => (path ? `${path}.${name}` : name);

/** Lists each scalar value with its path. Values become text, so that `7` typed on a command line finds the number. */
export function flattenFields(data: unknown, path = "", found: DataField[] = []): DataField[] {
  if (Array.isArray(data)) for (const item of data) flattenFields(item, path, found);
  else if (typeof data === "object" && data !== null)
    for (const [name, value] of Object.entries(data))
      flattenFields(value, joinPath(path, name), found);
  else if (data !== undefined) found.push([path, String(data)]);
  return found;
}

export const REDACTED = "[redacted]";

export function redactFields(data: unknown, paths: readonly string[], path = ""): unknown {
  if (paths.includes(path)) return REDACTED;
  if (paths.length === 0 || typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => redactFields(item, paths, path));
  return Object.fromEntries(
    Object.entries(data).map(([name, value]) => [
      name,
      redactFields(value, paths, joinPath(path, name)),
    ]),
  );
}

/** Paths are bounded because each of a field's index labels repeats its path. */
const MAX_PATH = 500;

/** Returns the reason that this data cannot be stored, if there is one. */
export function findDataFlaw(data: unknown, pathLength = 0): string | undefined {
  if (pathLength > MAX_PATH)
    return `A field's name, with those above it, may be at most ${MAX_PATH} characters.`;
  if (typeof data === "number" && !(Math.abs(data) <= Number.MAX_SAFE_INTEGER)) return INEXACT;
  if (typeof data !== "object" || data === null) return undefined;
  for (const [name, value] of Object.entries(data)) {
    const flaw = findDataFlaw(
      value,
      Array.isArray(data) ? pathLength : pathLength + name.length + 1,
    );
    if (flaw) return flaw;
  }
  return undefined;
}

export const INEXACT =
  "It has a number that cannot be kept exactly, such as an id of over 15 digits. Send it as text.";
