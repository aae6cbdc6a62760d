// Its tools answer with the file named after them, if there is one, in parts at each form feed. `tools.json` adds or replaces definitions.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";

const [folder] = process.argv.slice(2);
const read = (name, otherwise) =>
  existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : otherwise;
const log = (entry) => appendFileSync(join(folder, "log"), `${JSON.stringify(entry)}\n`);
const said = (parts) => ({ content: parts.split("\f").map((text) => ({ type: "text", text })) });

const capabilities = {
  tools: { listChanged: true },
  prompts: {},
  resources: { subscribe: true },
  completions: {},
};
const server = new Server({ name: "mail", version: "1" }, { capabilities });
const NAMES = [
  "read_mail",
  "find_contact",
  "send_mail",
  "wipe",
  "run",
  "write_file",
  "other",
  "slow",
  "crash",
  "relist",
  "whole",
];

server.setRequestHandler(mcp.ListToolsRequestSchema, () => {
  const tools = {
    ...Object.fromEntries(NAMES.map((name) => [name, {}])),
    ...JSON.parse(read("tools.json", "{}")),
  };
  return {
    tools: Object.entries(tools).map(([name, own]) => ({
      name,
      description: `Does ${name}.`,
      inputSchema: { type: "object" },
      ...own,
    })),
  };
});

server.setRequestHandler(
  mcp.CallToolRequestSchema,
  async ({ params: { name, arguments: args, _meta } }, { signal, sendNotification }) => {
    log({ name, args });
    if (name === "crash") process.exit(1);
    if (name === "relist") await server.sendToolListChanged();
    if (name === "whole") return JSON.parse(read("whole", "{}"));
    if (name === "slow") {
      await sendNotification({
        method: "notifications/progress",
        params: { progressToken: _meta.progressToken, progress: 1, total: 2 },
      });
      await once(signal, "abort");
      log({ name: "cancelled" });
    }
    return said(read(name, process.env.MAIL_REPLY ?? "Done."));
  },
);

server.setRequestHandler(mcp.ListPromptsRequestSchema, () => ({
  prompts: [{ name: "reply", arguments: [{ name: "tone" }] }],
}));
server.setRequestHandler(mcp.GetPromptRequestSchema, ({ params }) => ({
  messages: [
    { role: "user", content: { type: "text", text: `Reply in a ${params.arguments.tone} tone.` } },
  ],
}));
server.setRequestHandler(mcp.CompleteRequestSchema, () => ({ completion: { values: ["warm"] } }));

const uri = `mail://${read("name", "inbox")}`;
server.setRequestHandler(mcp.ListResourcesRequestSchema, () => ({
  resources: [{ uri, name: "Inbox" }],
}));
server.setRequestHandler(mcp.ReadResourceRequestSchema, () => ({
  contents: [{ uri, text: read("resource", uri) }],
}));
server.setRequestHandler(mcp.SubscribeRequestSchema, async () => {
  await server.sendResourceUpdated({ uri });
  return {};
});

await server.connect(new StdioServerTransport());
