export { defineTool, type FunctionTool } from "./functions/define-tool.js";
export type { McpServerConfig } from "./mcp/server-config.js";
export { openRegistry, type Registry, type RegistryOptions } from "./registry.js";
export type { Tool, ToolContext } from "./tool.js";
