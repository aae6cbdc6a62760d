import type { Tool } from "./tool.js";

const portable = (name: string) => name.replace(/[^\w-]/g, "_").slice(-64);

/**
 * Puts its server's name before each tool's that another has too. A tool keeps the name that it was
 * first given, so one that comes late cannot take the place of one that a policy allows.
 */
export function createNamer(reserved: readonly string[]) {
  const given = new Map<string, string>();
  return (tools: readonly Tool[]): Tool[] => {
    const taken = new Set([...reserved, ...given.values()]);
    return tools.map((tool) => {
      if (!tool.listing) return tool;
      const key = JSON.stringify([tool.listing.server, tool.name]);
      const own = portable(tool.name);
      const collides =
        taken.has(own) || tools.some((other) => other !== tool && portable(other.name) === own);
      const name =
        given.get(key) ?? (collides ? portable(`${tool.listing.server}_${tool.name}`) : own);
      given.set(key, name);
      return { ...tool, name };
    });
  };
}
