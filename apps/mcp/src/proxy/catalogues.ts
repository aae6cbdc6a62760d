import type { McpServer } from "@keelson/capabilities";
import { getErrorMessage, withTimeout } from "@keelson/core-contracts";
import {
  ErrorCode,
  PromptSchema,
  ResourceSchema,
  ResourceTemplateSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { RelayOptions } from "./relay-options.js";

const MAX_PAGES = 100;
const LIST_TIMEOUT_MS = 8000;

const LISTS = {
  prompts: ["prompts/list", "prompts", PromptSchema],
  resources: ["resources/list", "resources", ResourceSchema],
  resourceTemplates: ["resources/templates/list", "resources", ResourceTemplateSchema],
} as const;

export interface CatalogueEntry {
  readonly server: McpServer;
  readonly item: { readonly name: string; readonly uri?: string; readonly uriTemplate?: string };
}

/**
 * Merges one kind of list from all the servers. A server that fails is left out, so that it does
 * not hide the others.
 */
export async function listAll(
  servers: readonly McpServer[],
  kind: keyof typeof LISTS,
  { signal, warn }: RelayOptions,
): Promise<CatalogueEntry[]> {
  const [method, capability, schema] = LISTS[kind];
  async function list(server: McpServer, signal: AbortSignal) {
    let listed: CatalogueEntry[] = [];
    let cursor: unknown;
    for (let pages = 0; pages === 0 || (cursor && pages < MAX_PAGES); pages += 1) {
      const { [kind]: items, nextCursor } = await server.request(method, { cursor }, { signal });
      // One malformed item would make the client refuse the merged list, with every other server's
      // items.
      if (!Array.isArray(items) || !items.every((item) => schema.safeParse(item).success))
        throw new Error("its list is not in MCP's format");
      listed = listed.concat(items.map((item) => ({ server, item })));
      cursor = nextCursor;
    }
    if (cursor)
      warn(`Only the first ${MAX_PAGES} pages of ${server.name}'s ${method} are passed on.`);
    return listed;
  }
  const lists = servers
    .filter(({ capabilities }) => capabilities[capability])
    .map((server) =>
      withTimeout(LIST_TIMEOUT_MS, signal, (limited) => list(server, limited)).catch(
        (error): CatalogueEntry[] => {
          // A server need not have templates.
          if (error?.code !== ErrorCode.MethodNotFound)
            warn(`${server.name} did not answer ${method}: ${getErrorMessage(error)}`);
          return [];
        },
      ),
    );
  return (await Promise.all(lists)).flat();
}

/**
 * Lists every server's prompts by the name that the client sees. A name that two servers share is
 * prefixed with the server's, as in `github_review`.
 */
export async function listPrompts(
  servers: readonly McpServer[],
  relaying: RelayOptions,
): Promise<Map<string, CatalogueEntry>> {
  const all = await listAll(servers, "prompts", relaying);
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const { item } of all) (seen.has(item.name) ? repeated : seen).add(item.name);
  const nameOf = ({ server, item }: CatalogueEntry) =>
    repeated.has(item.name) ? `${server.name}_${item.name}` : item.name;
  return new Map(all.map((listed) => [nameOf(listed), listed]));
}

/**
 * Finds the server that lists a resource or has a template for it. If only one server has
 * resources, it is that one.
 */
export async function findResourceServer(
  servers: readonly McpServer[],
  uri: string,
  relaying: RelayOptions,
) {
  const able = servers.filter(({ capabilities }) => capabilities.resources);
  if (able.length <= 1) return able[0];
  const listed = await listAll(able, "resources", relaying);
  const exact = listed.find(({ item }) => item.uri === uri);
  if (exact) return exact.server;

  // A tool's result can link to a resource that is in no list, so the last resort is a server that
  // lists a URI with the same scheme.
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
