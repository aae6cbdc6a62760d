/* An event's data, by field. A path is names joined by dots, and a list stands for each of its items. */

export type Field = readonly [path: string, value: string];

export const isUnder = (path: string, parents: readonly string[]) =>
  parents.some((parent) => path === parent || path.startsWith(`${parent}.`));

const below = (path: string, name: string) => (path ? `${path}.${name}` : name);

/** Each value that is not a list or an object, as text, so that `7` typed on a command line finds the number. */
export function fieldsOf(data: unknown, path = "", found: Field[] = []): Field[] {
  if (Array.isArray(data)) for (const item of data) fieldsOf(item, path, found);
  else if (typeof data === "object" && data !== null)
    for (const [name, value] of Object.entries(data)) fieldsOf(value, below(path, name), found);
  else if (data !== undefined) found.push([path, String(data)]);
  return found;
}

export const REDACTED = "[redacted]";

export function withRedacted(data: unknown, paths: readonly string[], path = ""): unknown {
  if (paths.includes(path)) return REDACTED;
  if (paths.length === 0 || typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => withRedacted(item, paths, path));
  return Object.fromEntries(
    Object.entries(data).map(([name, value]) => [
      name,
      withRedacted(value, paths, below(path, name)),
    ]),
  );
}

/** Whether a path in it is longer than this. Each of a field's labels repeats its path. */
export const hasLongPath = (data: unknown, room: number): boolean =>
  room < 0 ||
  (typeof data === "object" &&
    data !== null &&
    Object.entries(data).some(([name, value]) =>
      hasLongPath(value, Array.isArray(data) ? room : room - name.length - 1),
    ));
