// For Keelson's other packages. What is not in the index may change in any release.

export { Component, readComponent } from "./code/component.js";
export { componentTool } from "./code/component-tool.js";
export { isTestFile, testComponent } from "./code/test-component.js";
export * from "./index.js";
export type { McpServer } from "./mcp/server.js";
export { signIn } from "./mcp/sign-in.js";
export { readSkills } from "./skills/read-skills.js";
export { listsTool, Skill } from "./skills/skill.js";
