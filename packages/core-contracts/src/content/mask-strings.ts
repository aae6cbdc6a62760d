import type { z } from "zod";

/** Gives back the text with some of it blacked out, or just as it was. */
export type Mask = (text: string) => string;

/** A copy of a JSON value with each string changed. Fields keep their names. */
export function mapStrings<Value>(
  value: Value,
  change: (text: string, field?: string) => string,
  field?: string,
): Value {
  if (typeof value === "string") return change(value, field) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  const fields = Object.entries(value).map(([name, item]) => [
    name,
    mapStrings(item, change, name),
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

  const applying = (chosen: ReadonlyMap<number, string>) => {
    let at = -1;
    return mapStrings(content, (text) => chosen.get(++at) ?? text);
  };
  const fitting = [...changes].filter(
    (change) => schema?.safeParse(applying(new Map([change]))).success ?? true,
  );
  return fitting.length > 0 ? applying(new Map(fitting)) : undefined;
}
