import { createRequire } from "node:module";

const entry = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-filesystem/dist/index.js",
);

/** How to start the official MCP filesystem server on a folder. */
export const filesystemServer = (folder) => ({ command: process.execPath, args: [entry, folder] });
