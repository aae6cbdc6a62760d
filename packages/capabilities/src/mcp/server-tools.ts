import type { ToolDescription } from "@keelson/core-contracts";
import { check, getErrorMessage, type ToolArguments } from "@keelson/core-contracts";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { CallToolResultSchema, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { compileSchema } from "../compile-schema.js";
import type { AuditFinding, Tool, ToolContext } from "../tool.js";
import { UnansweredError } from "../unanswered-error.js";
import type { McpServerConfig } from "./server-config.js";

const MAX_PAGES = 100;
const MAX_TOOLS = 10_000;
/** A server's mark that the client must ask its user before each call. The rest of `_meta` could loosen a client's checks, and is dropped. */
const ASKS_PERSON = "anthropic/requiresUserInteraction";

/** Only the name is checked here. `convertListedTools` checks the rest, one tool at a time. */
const ListedTool = z.looseObject({ name: z.string() });
type ListedTool = z.infer<typeof ListedTool>;
const ToolsPage = z.object({ tools: z.array(ListedTool), nextCursor: z.string().nullish() });

export type CallTool = (
  definition: ToolDescription,
  args: ToolArguments,
  context: ToolContext,
) => Promise<unknown>;

/**
 * Uses a plain request, because `client.listTools` compiles every output schema, and one bad schema
 * fails the whole list.
 */
export async function listTools(client: Client, timeout: number) {
  const tools: ListedTool[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page += 1) {
    const request = { method: "tools/list", params: { cursor } };
    const listed = await client.request(request, ToolsPage, { timeout });
    if (tools.length + listed.tools.length > MAX_TOOLS)
      throw new Error("it lists more than 10,000 tools");
    tools.push(...listed.tools);
    cursor = listed.nextCursor ?? undefined;
    if (!cursor) return tools;
  }
  throw new Error(`it lists more than ${MAX_PAGES} pages of tools`);
}

/**
 * Converts a server's list to the registry's tools. A tool with a bad schema becomes a finding, and
 * the others are kept.
 */
export function convertListedTools(
  server: string,
  config: McpServerConfig,
  all: readonly ListedTool[],
  call: CallTool,
) {
  const { prefix = "", includeTools, excludeTools = [] } = config;
  const [tools, findings]: [Tool[], AuditFinding[]] = [[], []];
  for (const listed of all) {
    if (excludeTools.includes(listed.name) || includeTools?.includes(listed.name) === false)
      continue;
    const name = prefix + listed.name;
    try {
      const checked = check(ToolSchema, listed);
      if (!checked.ok) throw new Error(checked.message.replace(/\.$/, ""));
      const { _meta, execution: _, ...definition } = checked.value;
      const tool = toTool(server, name, { description: "", ...definition }, call);
      tools.push(_meta?.[ASKS_PERSON] ? { ...tool, meta: { [ASKS_PERSON]: true } } : tool);
    } catch (error) {
      const message = `${name}, from ${server}, has an unusable schema: ${getErrorMessage(error)}.`;
      findings.push({ code: "schema_invalid", severity: "error", subject: name, message });
    }
  }
  return { tools, findings };
}

function toTool(server: string, name: string, definition: ToolDescription, call: CallTool): Tool {
  return {
    ...definition,
    name,
    source: `mcp:${server}`,
    idempotent: false,
    listing: { server, definition },
    validate: compileSchema(definition.inputSchema),
    async call(args, context) {
      const checked = check(CallToolResultSchema, await call(definition, args, context));
      if (!checked.ok)
        throw new UnansweredError(
          `The MCP server ${server} gave a result that is not in MCP's format: ${checked.message} The call may or may not have taken effect.`,
        );
      const { content, structuredContent, isError = false, _meta } = checked.value;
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
