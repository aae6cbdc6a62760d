type SchemaNode = Readonly<Record<string, unknown>>;

const toNodes = (value: unknown): SchemaNode[] =>
  [value].flat().filter((one): one is SchemaNode => typeof one === "object" && one !== null);

/** Adds the subschemas that describe the same value as these schemas do, or that value's items. */
function expandSubschemas(root: SchemaNode, start: readonly SchemaNode[]): SchemaNode[] {
  const found = new Set(start);
  for (const node of found) {
    const { $ref } = node;
    const steps =
      typeof $ref === "string" && $ref.startsWith("#") ? $ref.split("/").slice(1) : undefined;
    const target = steps?.reduce<unknown>(
      (at, step) => (at as SchemaNode | undefined)?.[step],
      root,
    );
    const others = ["allOf", "anyOf", "oneOf", "then", "else", "items", "prefixItems"].map(
      (name) => node[name],
    );
    for (const next of [target, ...others].flatMap(toNodes)) found.add(next);
  }
  return [...found];
}

/** Whether a schema declares a field at exactly this path. Undefined if it declares no fields at that level. */
export function declaresField(root: SchemaNode, path: string): boolean | undefined {
  let nodes = [root];
  for (const name of path.split(".")) {
    const lists = expandSubschemas(root, nodes).flatMap(({ properties }) => toNodes(properties));
    if (lists.length === 0) return undefined;
    if (!lists.some((list) => Object.hasOwn(list, name)))
      return lists.some((list) => Object.hasOwn(list, path));
    nodes = lists.flatMap((list) => toNodes(list[name]));
  }
  return true;
}
