import { messageOf, type ToolArguments, type ToolDescription } from "@keelson/core-contracts";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  CallToolResultSchema,
  type Tool as Listed,
  ListToolsResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { compileSchema } from "../compile-schema.js";
import type { Finding, Tool, ToolContext } from "../tool.js";
import type { McpServerConfig } from "./server-config.js";

const MAX_PAGES = 100;

export type CallTool = (
  definition: ToolDescription,
  args: ToolArguments,
  context: ToolContext,
) => Promise<unknown>;

/** By plain request: `client.listTools` compiles every output schema, and one bad one fails them all. */
export async function listTools(client: Client, timeout: number) {
  const tools = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page += 1) {
    const request = { method: "tools/list", params: { cursor } };
    const listed = await client.request(request, ListToolsResultSchema, {
      timeout,
    });
    tools.push(...listed.tools);
    cursor = listed.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`it lists more than ${MAX_PAGES} pages of tools`);
}

/** A server's list as the registry's tools. A bad schema costs only its own tool. */
export function toolsOf(
  server: string,
  config: McpServerConfig,
  all: readonly Listed[],
  call: CallTool,
) {
  const { prefix = "", includeTools, excludeTools = [] } = config;
  const [tools, findings]: [Tool[], Finding[]] = [[], []];
  for (const { _meta, execution: _, ...listed } of all) {
    if (excludeTools.includes(listed.name) || includeTools?.includes(listed.name) === false)
      continue;
    const name = prefix + listed.name;
    try {
      tools.push(toTool(server, name, { description: "", ...listed }, call));
    } catch (error) {
      const message = `${name}, from ${server}, has an unusable schema: ${messageOf(error)}.`;
      findings.push({ code: "schema_invalid", severity: "error", subject: name, message });
    }
  }
  return { tools, findings };
}

function toTool(server: string, name: string, definition: ToolDescription, call: CallTool): Tool {
  return {
    ...{ ...definition, name, source: `mcp:${server}`, idempotent: false },
    listing: { server, definition },
    validate: compileSchema(definition.inputSchema),
    async call(args, context) {
      const {
        content,
        structuredContent,
        isError = false,
        _meta,
      } = CallToolResultSchema.parse(await call(definition, args, context));
      return {
        value: {
          content,
          ...(structuredContent && { structuredContent }),
          ...(_meta && { _meta }),
        },
        isError,
      };
    },
  };
}
