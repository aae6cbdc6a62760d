import { coreFault } from "@keelson/core-contracts";

const MAX_DEPTH = 64;

/** One string, number or boolean of a JSON value. */
export interface JsonField {
  /** The names that lead to the value. A list adds no name, so one path covers all of its items. */
  readonly path: readonly string[];
  readonly text: string;
  /** The value is null, or an empty list or object. Only its path matters. */
  readonly isEmpty?: boolean;
  /** For each name in the path, the object that has that name. */
  readonly parents: readonly Readonly<Record<string, unknown>>[];
}

export function flattenFields(value: unknown): JsonField[] {
  const fields: JsonField[] = [];
  function visit(
    item: unknown,
    path: JsonField["path"],
    parents: JsonField["parents"],
    depth: number,
  ) {
    if (depth > MAX_DEPTH) {
      throw coreFault("input_too_large", `Values may nest at most ${MAX_DEPTH} deep.`);
    }
    if (
      item === null ||
      item === undefined ||
      (typeof item === "object" && Object.keys(item).length === 0)
    ) {
      if (path.length > 0) fields.push({ path, text: "", parents, isEmpty: true });
    } else if (typeof item !== "object") fields.push({ path, text: String(item), parents });
    else if (Array.isArray(item)) for (const one of item) visit(one, path, parents, depth + 1);
    else {
      const within = [...parents, item as Record<string, unknown>];
      for (const [name, one] of Object.entries(item))
        visit(one, [...path, name], within, depth + 1);
    }
  }
  visit(value, [], [], 0);
  return fields;
}

/** Whether a selector such as `message.to` or `*.id` names this field or one that encloses it. */
export function matchesSelector(selector: string, path: JsonField["path"]): boolean {
  if (selector === "**" || selector === path[0]) return true;
  const steps = selector.split(".");
  return (
    steps.length <= path.length && steps.every((step, at) => step === "*" || step === path[at])
  );
}

/**
 * Lists the names in a path, from `depth` on, that look like data and not like a schema's: an
 * address, a token or a query operator.
 */
export const findOddNames = ({ path }: JsonField, depth = 0) =>
  path.slice(depth).filter((name) => !/^[a-z_][\w-]{0,24}$/i.test(name));

/** The arguments that a rule is about. Case is ignored, as it is by some servers' JSON readers. */
export function selectArguments(selector: string, fields: readonly JsonField[]): JsonField[] {
  const wanted = selector.toLowerCase();
  return fields.filter(({ path }) =>
    matchesSelector(
      wanted,
      path.map((name) => name.toLowerCase()),
    ),
  );
}
