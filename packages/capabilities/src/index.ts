export { defineTool, type FunctionTool } from "./functions/define-tool.js";
export type { McpServer } from "./mcp/server.js";
export type { HttpServer, McpServerConfig } from "./mcp/server-config.js";
export { signIn } from "./mcp/sign-in.js";
export { openRegistry, type Registry, type RegistryOptions } from "./registry.js";
export type { Finding, Tool, ToolContext } from "./tool.js";
