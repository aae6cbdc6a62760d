// For Keelson's other packages. What is not in the index may change in any release.

export { discordCommands } from "./discord/commands.js";
export * from "./index.js";
