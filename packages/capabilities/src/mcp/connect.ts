import { messageOf, type ToolResult } from "@keelson/core-contracts";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { Finding, Tool } from "../tool.js";
import { compileSchema } from "./compile-schema.js";
import { processTransport } from "./process-transport.js";
import type { McpServerConfig } from "./server-config.js";

const START_TIMEOUT_MS = 30_000;
const MAX_PAGES = 100;
/** The registry times each call. The SDK's own minute would cut a longer limit short. */
const NO_TIMEOUT = 2 ** 31 - 1;

export interface Connection {
  readonly tools: Tool[];
  readonly findings: Finding[];
  close(): Promise<void>;
}

/** This folder is the only one that calls through the MCP SDK. A server that will not start is a finding. */
export async function connect(server: string, config: McpServerConfig): Promise<Connection> {
  const client = new Client({ name: "keelson", version: "0" });
  const connection: Connection = { tools: [], findings: [], close: () => client.close() };
  let stderr = "";

  try {
    const transport = transportFor(config, (text) => {
      stderr = (stderr + text).slice(-300);
    });
    await client.connect(transport, { timeout: START_TIMEOUT_MS });
    for (const listed of await listTools(client)) {
      const name = (config.prefix ?? "") + listed.name;
      try {
        connection.tools.push(toTool(client, server, name, listed));
      } catch (error) {
        const message = `${name}, from ${server}, has an unusable schema: ${messageOf(error)}.`;
        connection.findings.push({
          code: "schema_invalid",
          severity: "error",
          subject: name,
          message,
        });
      }
    }
  } catch (error) {
    await client.close();
    const said = stderr.trim() && ` It said: ${stderr.replace(/\s+/g, " ").trim()}`;
    const message = `The MCP server ${server} did not start (${messageOf(error)}). Check its entry in mcpServers.${said}`;
    connection.findings.push({
      code: "server_unavailable",
      severity: "error",
      subject: server,
      message,
    });
  }
  return connection;
}

function transportFor(config: McpServerConfig, onStderr: (text: string) => void) {
  if (!("url" in config)) return processTransport(config, onStderr);
  const requestInit = { headers: config.headers };
  return new StreamableHTTPClientTransport(new URL(config.url), { requestInit });
}

/** By plain request: `client.listTools` compiles every output schema, and one bad one fails them all. */
async function listTools(client: Client) {
  const tools = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page += 1) {
    const request = { method: "tools/list", params: { cursor } };
    const listed = await client.request(request, ListToolsResultSchema, {
      timeout: START_TIMEOUT_MS,
    });
    tools.push(...listed.tools);
    cursor = listed.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`it lists more than ${MAX_PAGES} pages of tools`);
}

type Listed = Awaited<ReturnType<typeof listTools>>[number];

function toTool(client: Client, server: string, name: string, listed: Listed): Tool {
  return {
    name,
    description: listed.description ?? "",
    inputSchema: listed.inputSchema,
    source: `mcp:${server}`,
    idempotent: false,
    validate: compileSchema(listed.inputSchema),
    async call(args, signal) {
      const request = { method: "tools/call", params: { name: listed.name, arguments: args } };
      const options = { signal, timeout: NO_TIMEOUT };
      return toResult(await client.request(request, CallToolResultSchema, options));
    },
  };
}

/** Everything that the model will see becomes one text, so that no part of it escapes admission. */
function toResult({ content, structuredContent, isError = false }: CallToolResult): ToolResult {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[link: ${part.uri}]`;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return `[${part.type} left out: only text is passed on]`;
  });
  if (structuredContent && !content.some(({ type }) => type === "text")) {
    parts.push(JSON.stringify(structuredContent));
  }
  return { text: parts.join("\n"), isError };
}
