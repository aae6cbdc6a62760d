import type { z } from "zod";

/** Returns the text with some parts redacted, or unchanged if there is nothing to redact. */
export type TextMask = (text: string) => string;

/** Whether a string of a JSON value is a file in base64, such as an image in a tool's result. */
export const isBase64File = (text: string, field = "") =>
  text.length > 1000 &&
  /^(data|blob|base64|url|image_url|file_data)$/.test(field) &&
  !/[^\w+/=]/.test(text.replace(/^data:[\w.+/-]{1,100};base64,/, ""));

/**
 * Copies a JSON value, passing each string through `change`. Fields keep their names unless
 * `rename` is given.
 */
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

/** Whether a field's shape is a program's own, so that the names and numbers in it can be anyone's text too. */
const isFreeForm = (field: string) => ["data", "metadata", "inputs"].includes(field);

/** Lists each distinct text that `maskContent` would offer to a mask. */
export function listMaskableTexts(content: unknown): Set<string> {
  const texts = new Set<string>();
  const note = (text: string) => {
    texts.add(text);
    return text;
  };
  maskFreeForm(mapStrings(content, note), note);
  return texts;
}

/**
 * Masks a stored record's strings, and the names and numbers in its free-form fields. Returns
 * undefined if nothing changes.
 */
export function maskContent(
  schema: z.ZodType | undefined,
  content: unknown,
  mask: TextMask,
): unknown {
  const masked = maskStrings(schema, content, mask);
  const reshaped = maskFreeForm(masked ?? content, mask);
  if (reshaped === (masked ?? content)) return masked;
  const isValid = (value: unknown) => schema?.safeParse(value).success ?? true;
  return isValid(reshaped) || !isValid(content) ? reshaped : masked;
}

const maskFreeForm = (value: unknown, mask: TextMask): unknown =>
  mapFields(value, (name, item) => [
    name,
    isFreeForm(name) ? maskWholeValue(item, mask) : maskFreeForm(item, mask),
  ]);

/**
 * Returns the content with its strings masked, or undefined if no string changes. A string that the
 * schema fixes, such as a status, is left alone, because it is Keelson's own word and not a copy of
 * anyone's text. So is an `endUser`, by which the record is read and erased.
 */
export function maskStrings(
  schema: z.ZodType | undefined,
  content: unknown,
  mask: TextMask,
): unknown {
  const changes = new Map<number, string>();
  let position = 0;
  mapStrings(content, (text, field) => {
    const masked = field === "endUser" ? text : mask(text);
    if (masked !== text) changes.set(position, masked);
    position += 1;
    return text;
  });

  if (changes.size === 0) return undefined;

  type Changes = [position: number, masked: string][];
  const applyChanges = (some: Changes) => {
    const chosen = new Map(some);
    let at = -1;
    return mapStrings(content, (text) => chosen.get(++at) ?? text);
  };
  const isValid = (some: Changes) => schema?.safeParse(applyChanges(some)).success ?? true;
  /** Keeps the changes that the schema accepts. It bisects, because each check reads all of the content. */
  function keepValid(some: Changes): Changes {
    if (isValid(some)) return some;
    const half = some.length >> 1;
    return half === 0 ? [] : [...keepValid(some.slice(0, half)), ...keepValid(some.slice(half))];
  }
  // A schema that has changed since the content was stored would refuse every mask.
  const valid = isValid([]) ? keepValid([...changes]) : [...changes];
  return valid.length > 0 ? applyChanges(valid) : undefined;
}

/** Returns a JSON value with its field names, numbers and strings masked, or the same object if nothing changes. */
export function maskWholeValue(value: unknown, mask: TextMask): unknown {
  if (typeof value === "string") return mask(value);
  if (typeof value === "number") return mask(`${value}`) === `${value}` ? value : mask(`${value}`);
  return mapFields(value, (name, item) => [
    Array.isArray(value) ? name : mask(name),
    maskWholeValue(item, mask),
  ]);
}

/** Changes each field of an object or item of a list. Returns the same value if nothing changes. */
function mapFields(
  value: unknown,
  change: (name: string, item: unknown) => [string, unknown],
): unknown {
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value);
  const after = before.map(([name, item]) => change(name, item));
  if (after.every(([name, item], at) => name === before[at]?.[0] && item === before[at][1]))
    return value;
  return Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after);
}
