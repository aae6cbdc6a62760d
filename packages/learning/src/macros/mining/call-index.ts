import { toCanonicalJson } from "@keelson/core-contracts";
import type { ObservedCall } from "../following/macro-state.js";
import type { ValueType } from "../routine.js";

/** Values by their paths. */
export type Fields = ReadonlyMap<string, unknown>;

/** An index of a call and its result, to look up a value by its path, or the paths of a value. */
export interface CallIndex {
  readonly fields: Fields;
  readonly lists: ReadonlyMap<string, readonly Fields[]>;
  readonly places: ReadonlyMap<string, readonly ValueLocation[]>;
}

/** Where a value is. If `list` is set, `path` is within each item of that list. */
export interface ValueLocation {
  readonly list?: string;
  readonly path: string;
}

const MAX_DEPTH = 6;
const MAX_VALUES = 2000;
const MAX_CHARACTERS = 1000;
export const LAST = "[-1]";
export const LINES = 'split(trim(text), `"\\n"`)';

/** Whether a name is safe to put in an expression. Any other name could break out of it. */
export const isPlainName = (name: string) => /^[\p{L}\p{N}_ .@$:/-]{1,64}$/u.test(name);
export const quoteField = (name: string) =>
  /^(?!(let|in)$)[A-Za-z_]\w*$/.test(name) ? name : `"${name}"`;

export function getValueType(value: unknown): ValueType | undefined {
  if (typeof value === "string") return /^[^ \n]+$/.test(value) ? "word" : "string";
  if (typeof value === "number") return "number";
  if (typeof value !== "object" || value === null) return undefined;
  return Array.isArray(value) ? "array" : "object";
}

/** A key that equal values share. It is undefined for a value too large or too plain to have been copied. */
export function toValueKey(value: unknown): string | undefined {
  const print = getValueType(value) && toCanonicalJson(value);
  return print && !/^(""|\[\]|\{\})$/.test(print) && print.length <= MAX_CHARACTERS
    ? print
    : undefined;
}

export function indexCall({ arguments: given, answer }: ObservedCall): CallIndex {
  const fields = new Map<string, unknown>();
  const lists = new Map<string, Fields[]>();
  const places = new Map<string, ValueLocation[]>();
  let room = MAX_VALUES;

  function note(value: unknown, into: Map<string, unknown>, place: ValueLocation) {
    into.set(place.path, value);
    const print = toValueKey(value);
    const known = print === undefined ? [] : (places.get(print) ?? []);
    if (print && !known.some(({ list, path }) => list === place.list && path === place.path))
      places.set(print, [...known, place]);
  }

  function visit(value: unknown, into: Map<string, unknown>, place: ValueLocation, depth: number) {
    if (--room < 0 || depth > MAX_DEPTH) return;
    const { list, path } = place;
    note(value, into, place);
    if (typeof value !== "object" || value === null) return;

    const inner = getListPath(value, place);
    if (inner === undefined) {
      for (const [name, item] of Object.entries(value).filter(([name]) => isPlainName(name))) {
        const own = path === "@" ? quoteField(name) : `${path}.${quoteField(name)}`;
        visit(item, into, { list, path: own }, depth + 1);
      }
      return;
    }
    visitItems(Object.values(value), inner, depth);
    if (list === undefined && Array.isArray(value)) visitWhole(lists.get(inner) ?? [], path);
  }

  /**
   * Indexes the last item's fields, from which paging continues, and each field across all items,
   * which a batch call takes.
   */
  function visitWhole(items: readonly Fields[], list: string) {
    for (const [path, value] of items.at(-1) ?? []) {
      if (typeof value === "object" || path === "@") continue;
      note(value, fields, { path: `${list}${LAST}.${path}` });
      note(
        items.map((item) => item.get(path)).filter((one) => one != null),
        fields,
        { path: `${list}[*].${path}` },
      );
    }
  }

  function visitItems(items: readonly unknown[], list: string, depth: number) {
    const found = lists.get(list) ?? [];
    lists.set(list, found);
    for (const item of items) {
      if (item === null || room < 0) continue;
      const own = new Map<string, unknown>();
      found.push(own);
      visit(item, own, { list, path: "@" }, depth + 1);
    }
  }

  const { text = "", json = null } = answer ?? {};
  if (json !== null) visit(json, fields, { path: "json" }, 0);
  if (typeof json !== "object" || json === null) {
    const lines = text.trim().split("\n");
    if (lines.length === 1) visit(text.trim(), fields, { path: "trim(text)" }, 0);
    if (json === null && text.trim()) visitItems(lines, LINES, 0);
  }
  room = MAX_VALUES;
  visit(given, fields, { path: "arguments" }, 0);
  return { fields, lists, places };
}

/** The path of a value's items, if it is a list. An object whose keys are all ids counts as one. */
function getListPath(value: object, { list, path }: ValueLocation): string | undefined {
  if (Array.isArray(value))
    return list === undefined ? `${path}[*]` : `${list}${path === "@" ? "" : `.${path}`}[]`;
  const entries = Object.entries(value);
  const isKeyed = entries.every(
    ([name, item]) => /\d/.test(name) && getValueType(item) === "object",
  );
  return list === undefined && entries.length > 0 && isKeyed ? `${path}.*` : undefined;
}
