import { fileURLToPath } from "node:url";

/** How to start an MCP server on stdio that logs to a folder, and reads its settings from it. */
export const mailServer = (folder) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL("processes/mail-server.js", import.meta.url)), folder],
});
