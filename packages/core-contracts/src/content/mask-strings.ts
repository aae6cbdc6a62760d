import type { z } from "zod";

/** Gives back the text with some of it blacked out, or just as it was. */
export type Mask = (text: string) => string;

/** Whether a string of a JSON value is a file in base64, such as an image in a tool's result. */
export const isBinary = (text: string, field = "") =>
  text.length > 1000 &&
  /^(data|blob|base64|url|image_url|file_data)$/.test(field) &&
  !/[^\w+/=]/.test(text.replace(/^data:[\w.+/-]{1,100};base64,/, ""));

/** A copy of a JSON value with each string changed. Fields keep their names, unless `rename` is given. */
export function mapStrings<Value>(
  value: Value,
  change: (text: string, field?: string) => string,
  rename = (name: string) => name,
  field?: string,
): Value {
  if (typeof value === "string") return change(value, field) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value))
    return value.map((item) => mapStrings(item, change, rename, field)) as Value;
  const fields = Object.entries(value).map(([name, item]) => [
    rename(name),
    mapStrings(item, change, rename, name),
  ]);
  return Object.fromEntries(fields);
}

/**
 * The content with its strings masked, or undefined if none is affected. A string that the schema
 * fixes, such as a status, is Keelson's own word and not a copy of anyone's text, and is left.
 */
export function maskStrings(schema: z.ZodType | undefined, content: unknown, mask: Mask): unknown {
  const changes = new Map<number, string>();
  let position = 0;
  mapStrings(content, (text) => {
    const masked = mask(text);
    if (masked !== text) changes.set(position, masked);
    position += 1;
    return text;
  });

  if (changes.size === 0) return undefined;

  type Changes = [position: number, masked: string][];
  const applying = (some: Changes) => {
    const chosen = new Map(some);
    let at = -1;
    return mapStrings(content, (text) => chosen.get(++at) ?? text);
  };
  const fits = (some: Changes) => schema?.safeParse(applying(some)).success ?? true;
  /** By halves, since each try reads all of the content. */
  function fittingOf(some: Changes): Changes {
    if (fits(some)) return some;
    const half = some.length >> 1;
    return half === 0 ? [] : [...fittingOf(some.slice(0, half)), ...fittingOf(some.slice(half))];
  }
  // A schema that has changed since the content was stored would refuse every mask.
  const fitting = fits([]) ? fittingOf([...changes]) : [...changes];
  return fitting.length > 0 ? applying(fitting) : undefined;
}

/** A JSON value with its fields' names and its numbers masked, or the very same if none is affected. */
export function maskShape(value: unknown, mask: Mask): unknown {
  if (typeof value === "number") return mask(`${value}`) === `${value}` ? value : mask(`${value}`);
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value);
  const after = before.map(
    ([name, item]) => [Array.isArray(value) ? name : mask(name), maskShape(item, mask)] as const,
  );
  if (after.every(([name, item], at) => name === before[at]?.[0] && item === before[at][1]))
    return value;
  return Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after);
}
