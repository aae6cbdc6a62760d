import { messageOf } from "@keelson/core-contracts";
import type { McpServer } from "@keelson/runtime";
import type { Relaying } from "./relaying.js";

const MAX_PAGES = 100;
const LIST_TIMEOUT_MS = 8000;

const LISTS = {
  prompts: ["prompts/list", "prompts"],
  resources: ["resources/list", "resources"],
  resourceTemplates: ["resources/templates/list", "resources"],
} as const;

export interface Listed {
  readonly server: McpServer;
  readonly item: { readonly name: string; readonly uri?: string; readonly uriTemplate?: string };
}

/** One list from all of the servers. One that fails is left out, so that it does not hide the others. */
export async function listAll(
  servers: readonly McpServer[],
  kind: keyof typeof LISTS,
  { signal, warn }: Relaying,
): Promise<Listed[]> {
  const [method, capability] = LISTS[kind];
  async function list(server: McpServer) {
    const listed: Listed[] = [];
    const context = { signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]) };
    let cursor: unknown;
    for (let pages = 0; pages === 0 || (cursor && pages < MAX_PAGES); pages += 1) {
      const page = await server.request(method, { cursor }, context);
      listed.push(...(page[kind] as Listed["item"][]).map((item) => ({ server, item })));
      cursor = page.nextCursor;
    }
    return listed;
  }
  const lists = servers
    .filter(({ capabilities }) => capabilities[capability])
    .map((server) =>
      list(server).catch((error): Listed[] => {
        // A server need not have templates.
        if (error?.code !== -32601)
          warn(`${server.name} did not answer ${method}: ${messageOf(error)}`);
        return [];
      }),
    );
  return (await Promise.all(lists)).flat();
}

/** By the name that each is offered under: with its server's before it, where two have the same. */
export async function promptsOf(
  servers: readonly McpServer[],
  relaying: Relaying,
): Promise<Map<string, Listed>> {
  const all = await listAll(servers, "prompts", relaying);
  const nameOf = ({ server, item }: Listed) =>
    all.filter((other) => other.item.name === item.name).length > 1
      ? `${server.name}_${item.name}`
      : item.name;
  return new Map(all.map((listed) => [nameOf(listed), listed]));
}

/** The server that lists a resource or has a template for it, or else the only one that has resources. */
export async function serverOfResource(
  servers: readonly McpServer[],
  uri: string,
  relaying: Relaying,
) {
  const able = servers.filter(({ capabilities }) => capabilities.resources);
  if (able.length <= 1) return able[0];
  const listed = await listAll(able, "resources", relaying);
  const exact = listed.find(({ item }) => item.uri === uri);
  if (exact) return exact.server;

  // A tool's result can link to what is in no list, so a scheme in common is the last resort.
  const starts = [
    ...(await listAll(able, "resourceTemplates", relaying)).map(({ server, item }) => ({
      server,
      start: item.uriTemplate?.split("{")[0] ?? "",
    })),
    ...listed.map(({ server, item }) => ({ server, start: `${item.uri?.split(":")[0]}:` })),
  ];
  return starts
    .filter(({ start }) => uri.startsWith(start))
    .sort((a, b) => b.start.length - a.start.length)[0]?.server;
}
