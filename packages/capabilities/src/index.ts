// The registry, and the tools in it.
export { defineTool, type FunctionTool } from "./functions/define-tool.js";
export { openRegistry, type Registry, type RegistryOptions } from "./registry.js";
export type { Tool, ToolContext } from "./tool.js";

// MCP servers.
export type { McpServerConfig } from "./mcp/server-config.js";
export type { McpServer } from "./mcp/server.js";
export { signIn } from "./mcp/sign-in.js";

// Components: installed JavaScript that runs as a tool in a confined process.
export { createComponentTool } from "./code/component-tool.js";
export { Component, readComponent } from "./code/component.js";
export { isTestFile, testComponent } from "./code/test-component.js";

// Skills, in the Agent Skills format.
export { readSkills } from "./skills/read-skills.js";
export { allowsTool, listToolPatterns, Skill } from "./skills/skill.js";
