/**
 * @typedef {{ type?: string | string[], enum?: unknown[], const?: unknown, required?: string[],
 *   properties?: Record<string, Schema>, additionalProperties?: Schema | boolean, items?: Schema,
 *   anyOf?: Schema[], oneOf?: Schema[] }} Schema
 */

/**
 * A line for each field of a JSON Schema, such as `results[].id string`. A `?` marks one that may be absent.
 * @param {Schema} schema
 * @param {{ depth: number, withChoices: boolean }} options With choices, each gets a line of its own.
 * @returns {string[]}
 */
export function fieldsOf(schema, options, path = "", mark = "") {
  const { properties = {}, required = [], additionalProperties: others, items } = schema;
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.flatMap((one) => fieldsOf(one, options, path, mark));
  if (items) return fieldsOf(items, options, `${path}[]`, mark);

  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  const kinds =
    options.withChoices && choices
      ? choices.map((choice) => JSON.stringify(choice))
      : [schema.type ?? "any"].flat();
  const own = path ? kinds.map((kind) => `${path}${mark} ${kind}`) : [];
  if (options.depth === 0) return own;

  const deeper = { ...options, depth: options.depth - 1 };
  const inner = {
    ...properties,
    ...(typeof others === "object" && (others.type ?? others.anyOf) && { "*": others }),
  };
  return [
    ...own,
    ...Object.entries(inner).flatMap(([name, field]) =>
      fieldsOf(field, deeper, path ? `${path}.${name}` : name, required.includes(name) ? "" : "?"),
    ),
  ];
}
