import type { Tool } from "./tool.js";

const toPortableName = (name: string) => name.replace(/[^\w-]/g, "_").slice(-64);

/**
 * Returns a function that resolves clashes between tool names, by putting the server's name in
 * front. A tool keeps the first name that it was given, so a tool that appears later cannot take
 * the name of one that a policy allows.
 */
export function createNamer(reserved: readonly string[]) {
  const given = new Map<string, string>();
  const toKey = ({ listing, name }: Tool) => JSON.stringify([listing?.server, name]);

  return (tools: readonly Tool[]): Tool[] => {
    const own = tools.filter(({ listing }) => !listing).map(({ name }) => name);
    const taken = new Set([...reserved, ...own, ...given.values()]);
    const [seen, repeated] = [new Set<string>(), new Set<string>()];
    for (const name of tools.map((tool) => toPortableName(tool.name)))
      (seen.has(name) ? repeated : seen).add(name);
    const collides = ({ name }: Tool) =>
      taken.has(toPortableName(name)) || repeated.has(toPortableName(name));

    // Tools that need a prefix are named first, so that no server can take another's prefixed name by listing
    // a tool under it.
    for (const tool of [...tools.filter(collides), ...tools]) {
      if (!tool.listing || given.has(toKey(tool))) continue;
      const wanted = collides(tool) ? `${tool.listing.server}_${tool.name}` : tool.name;
      let name = toPortableName(wanted);
      for (let count = 2; taken.has(name); count += 1) name = toPortableName(`${wanted}_${count}`);
      given.set(toKey(tool), name);
      taken.add(name);
    }
    return tools.map((tool) =>
      tool.listing ? { ...tool, name: given.get(toKey(tool)) ?? tool.name } : tool,
    );
  };
}
