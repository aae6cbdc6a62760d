import { z } from "zod";
import { toCanonicalJson } from "../content/seal-content.js";

/** The event types or artifact kinds that a store accepts. */
export interface Declarations<Definition> {
  /** One definition for each name. */
  readonly all: readonly Definition[];
  has(definition: Definition): boolean;
}

/**
 * Collects definitions by name. Two copies of one library each make their own objects, so
 * definitions count as the same if their names and shapes match. `getShape` lists the zod schemas and
 * JSON values to compare. Throws if one name has two shapes.
 */
export function collectDeclarations<Definition extends object>(
  definitions: readonly Definition[],
  getName: (definition: Definition) => string,
  getShape: (definition: Definition) => unknown[],
  createClashFault: (message: string) => Error,
): Declarations<Definition> {
  const byName = new Map<string, Definition>();
  const accepted = new WeakSet<Definition>();
  const format = (definition: Definition) =>
    toCanonicalJson(getShape(definition).map((field) => toJson(field) ?? null));

  function has(definition: Definition) {
    if (accepted.has(definition)) return true;
    const first = byName.get(getName(definition));
    const isSame = first && (first === definition || format(first) === format(definition));
    if (isSame) accepted.add(definition);
    return Boolean(isSame);
  }

  for (const definition of definitions) {
    const name = getName(definition);
    if (!byName.has(name)) byName.set(name, definition);
    if (!has(definition)) throw createClashFault(`${name} is declared in two ways. Rename one.`);
  }
  return { all: [...byName.values()], has };
}

/** Descriptions are left out, because a library's patch release may reword them. */
const toJson = (field: unknown) =>
  field instanceof z.ZodType
    ? z.toJSONSchema(field, {
        io: "input",
        unrepresentable: "any",
        override: ({ jsonSchema }) => delete jsonSchema.description,
      })
    : field;
