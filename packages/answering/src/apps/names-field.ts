type Node = Readonly<Record<string, unknown>>;

const nodesIn = (value: unknown): Node[] =>
  [value].flat().filter((one): one is Node => typeof one === "object" && one !== null);

/** The schemas that describe the same value as these, or the items of that. */
function sameValue(root: Node, start: readonly Node[]): Node[] {
  const found = new Set(start);
  for (const node of found) {
    const { $ref } = node;
    const steps =
      typeof $ref === "string" && $ref.startsWith("#") ? $ref.split("/").slice(1) : undefined;
    const target = steps?.reduce<unknown>((at, step) => (at as Node | undefined)?.[step], root);
    const others = ["allOf", "anyOf", "oneOf", "then", "else", "items", "prefixItems"].map(
      (name) => node[name],
    );
    for (const next of [target, ...others].flatMap(nodesIn)) found.add(next);
  }
  return [...found];
}

/** Whether a schema has a field at this very path. Undefined if it says nothing of the fields there. */
export function namesField(root: Node, path: string): boolean | undefined {
  let nodes = [root];
  for (const name of path.split(".")) {
    const lists = sameValue(root, nodes).flatMap(({ properties }) => nodesIn(properties));
    if (lists.length === 0) return undefined;
    if (!lists.some((list) => Object.hasOwn(list, name)))
      return lists.some((list) => Object.hasOwn(list, path));
    nodes = lists.flatMap((list) => nodesIn(list[name]));
  }
  return true;
}
