import type { Tool } from "./tool.js";

const portable = (name: string) => name.replace(/[^\w-]/g, "_").slice(-64);

/**
 * Puts its server's name before each tool's that another has too. A tool keeps the name that it was
 * first given, so one that comes late cannot take the place of one that a policy allows.
 */
export function createNamer(reserved: readonly string[]) {
  const given = new Map<string, string>();
  const keyOf = ({ listing, name }: Tool) => JSON.stringify([listing?.server, name]);

  return (tools: readonly Tool[]): Tool[] => {
    const own = tools.filter(({ listing }) => !listing).map(({ name }) => name);
    const taken = new Set([...reserved, ...own, ...given.values()]);
    const [seen, repeated] = [new Set<string>(), new Set<string>()];
    for (const name of tools.map((tool) => portable(tool.name)))
      (seen.has(name) ? repeated : seen).add(name);
    const collides = ({ name }: Tool) => taken.has(portable(name)) || repeated.has(portable(name));

    // Those that need a prefix go first, so that no server can claim another's by naming a tool so.
    for (const tool of [...tools.filter(collides), ...tools]) {
      if (!tool.listing || given.has(keyOf(tool))) continue;
      const wanted = collides(tool) ? `${tool.listing.server}_${tool.name}` : tool.name;
      let name = portable(wanted);
      for (let count = 2; taken.has(name); count += 1) name = portable(`${wanted}_${count}`);
      given.set(keyOf(tool), name);
      taken.add(name);
    }
    return tools.map((tool) =>
      tool.listing ? { ...tool, name: given.get(keyOf(tool)) ?? tool.name } : tool,
    );
  };
}
