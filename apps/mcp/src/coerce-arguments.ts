/** The parts of a JSON Schema that say what type a value has. */
interface ValueSchema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly ValueSchema[];
  readonly items?: ValueSchema;
  readonly properties?: Readonly<Record<string, ValueSchema>>;
  readonly additionalProperties?: ValueSchema | boolean;
}

/**
 * Reads a tool's arguments as clients and models often send them: `null` for a field that is unset,
 * and a number, a boolean, a list or an object as text. A field that takes any text keeps it as it is,
 * and takes a whole number as its digits.
 * Anything else is left for the operation's schema to refuse.
 */
export function coerceArguments(schema: ValueSchema, given: unknown): unknown {
  const types = listTypes(schema);
  if (types.length === 0) return given;
  if (Number.isSafeInteger(given) && types.every((type) => type === "string")) return `${given}`;
  const isText = types.includes("string") && (schema.enum?.includes(given) ?? true);
  const value = typeof given === "string" && !isText ? parseText(given, types) : given;

  if (Array.isArray(value)) return value.map((item) => coerceArguments(schema.items ?? {}, item));
  if (typeof value !== "object" || value === null) return value;
  const { properties = {}, additionalProperties: others } = schema;
  const fields = Object.entries(value).map(([name, field]) => {
    const own = Object.hasOwn(properties, name) ? properties[name] : others;
    return [name, coerceArguments(typeof own === "object" ? own : {}, field)];
  });
  return Object.fromEntries(fields.filter(([, field]) => field !== null));
}

const listTypes = ({ type = [], anyOf = [] }: ValueSchema): string[] =>
  [type, ...anyOf.map(listTypes)].flat();

function parseText(given: string, types: readonly string[]): unknown {
  const text = given.trim();
  if (text === "" || text === "null") return null;
  if (types.includes("array") && !/^[[{]/.test(text)) return [given];
  try {
    return JSON.parse(types.includes("boolean") ? text.toLowerCase() : text);
  } catch {
    return given;
  }
}
