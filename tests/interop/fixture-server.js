// The tools, resources and prompts that the conformance suite asks for by name.
import { setTimeout } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const bytes = Buffer.from("not really a picture").toString("base64");
const text = (words) => ({ type: "text", text: words });
const image = { type: "image", mimeType: "image/png", data: bytes };
const embedded = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Inside." },
});

const TOOLS = {
  test_simple_text: { content: [text("Plain.")] },
  test_image_content: { content: [image] },
  test_audio_content: { content: [{ type: "audio", mimeType: "audio/wav", data: bytes }] },
  test_embedded_resource: { content: [embedded("test://embedded-resource")] },
  test_multiple_content_types: { content: [text("Three."), image, embedded("test://mixed")] },
  test_error_handling: { content: [text("It failed.")], isError: true },
  test_tool_with_progress: { content: [text("Finished.")] },
  json_schema_2020_12_tool: { content: [] },
};
const inputSchema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { type: "object" } },
  properties: { address: { $ref: "#/$defs/address" } },
  additionalProperties: false,
};

const PROMPTS = {
  test_simple_prompt: () => text("Plain."),
  test_prompt_with_arguments: ({ arg1, arg2 }) => text(`${arg1} and ${arg2}`),
  test_prompt_with_embedded_resource: ({ resourceUri }) => embedded(resourceUri),
  test_prompt_with_image: () => image,
};

const described = (names, more) =>
  names.map((name) => ({ name, description: "A fixture.", ...more?.(name) }));

const HANDLERS = {
  "tools/list": () => ({ tools: described(Object.keys(TOOLS), () => ({ inputSchema })) }),
  async "tools/call"({ name, _meta: { progressToken } = {} }, { sendNotification }) {
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await sendNotification({
        method: "notifications/progress",
        params: { progressToken, progress, total: 100 },
      });
      await setTimeout(50);
    }
    return TOOLS[name];
  },
  "prompts/list": () => ({ prompts: described(Object.keys(PROMPTS)) }),
  "prompts/get": ({ name, arguments: given }) => ({
    messages: [{ role: "user", content: PROMPTS[name](given) }],
  }),
  "resources/list": () => ({
    resources: described(["static-text", "static-binary", "watched-resource"], (name) => ({
      uri: `test://${name}`,
    })),
  }),
  "resources/templates/list": () => ({
    resourceTemplates: [{ name: "data", uriTemplate: "test://template/{id}/data" }],
  }),
  "resources/read": ({ uri }) => ({
    contents: [
      uri.endsWith("binary")
        ? { uri, mimeType: "image/png", blob: bytes }
        : { uri, mimeType: "text/plain", text: uri },
    ],
  }),
  "resources/subscribe": () => ({}),
  "resources/unsubscribe": () => ({}),
  "completion/complete": () => ({ completion: { values: ["one"] } }),
};

const capabilities = { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {} };
const server = new Server({ name: "fixtures", version: "1" }, { capabilities });
server.fallbackRequestHandler = async ({ method, params }, request) =>
  HANDLERS[method](params, request);
await server.connect(new StdioServerTransport());
