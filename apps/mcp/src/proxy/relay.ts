import { randomUUID } from "node:crypto";
import type { Conversation } from "@keelson/checkpoint";
import type { Keelson } from "@keelson/runtime";
import type { McpServer } from "@keelson/runtime/internal";
import { touchesKeelson } from "@keelson/safety";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { listAll, promptsOf, serverOfResource } from "./catalogues.js";
import { type ClientRequest, type Relaying, relayingFor } from "./relaying.js";

const RELAYED = /^notifications\/(?:(?:tools|prompts|resources)\/list_changed|resources\/updated)$/;
const RESOURCE_NOT_FOUND = -32002;

export const PROXY_CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
};

/** Passes the servers' prompts, resources and notices on. What a model will read is admitted like a tool's result. */
export function relay(
  own: Server,
  { host: { registry } }: Keelson,
  converse: () => Promise<Conversation>,
  warn: Relaying["warn"],
): () => void {
  const { servers } = registry;
  const via = (request: ClientRequest) => relayingFor(request, warn);
  const subscribed = new Map<string, McpServer>();
  /** There is no conversation for a caller who has lost the project, and so nothing is relayed. */
  const handle: Server["setRequestHandler"] = (schema, handler) =>
    own.setRequestHandler(schema, (...given) => converse().then(() => handler(...given)));

  async function resourceServer(uri: string, request: ClientRequest) {
    const server = await serverOfResource(servers, uri, via(request));
    if (server) return server;
    throw new mcp.McpError(RESOURCE_NOT_FOUND, `No server has the resource ${uri}.`);
  }
  async function promptNamed(name: string, request: ClientRequest) {
    const prompt = (await promptsOf(servers, via(request))).get(name);
    if (prompt) return prompt;
    throw new mcp.McpError(mcp.ErrorCode.InvalidParams, `There is no prompt ${name}.`);
  }
  async function admitted(
    name: string,
    params: object,
    answer: Promise<object>,
    asNotice: (text: string) => object,
  ) {
    const call = { id: randomUUID(), name, arguments: JSON.stringify(params) };
    const output = await answer.then(
      (value) => ({ value, isError: false }),
      (error) => ({ value: String(error.message), isError: true, code: error.code }),
    );
    const { value, handle } = await (await converse()).admit(call, output);
    if ("code" in output)
      throw new mcp.McpError(
        Number.isInteger(output.code) ? output.code : mcp.ErrorCode.InternalError,
        String(value).replace(/^(MCP error -?\d+: )+/, ""),
      );
    return (handle ? asNotice(String(value)) : value) as never;
  }

  handle(mcp.ListPromptsRequestSchema, async (_, request) => ({
    prompts: [...(await promptsOf(servers, via(request)))].map(([name, { item }]) => ({
      ...item,
      name,
    })),
  }));
  handle(mcp.GetPromptRequestSchema, async ({ method, params }, request) => {
    const { server, item } = await promptNamed(params.name, request);
    const asked = { name: item.name, arguments: params.arguments };
    return admitted("get_prompt", asked, server.request(method, asked, via(request)), (text) => ({
      messages: [{ role: "user", content: { type: "text", text } }],
    }));
  });

  for (const [schema, kind] of [
    [mcp.ListResourcesRequestSchema, "resources"],
    [mcp.ListResourceTemplatesRequestSchema, "resourceTemplates"],
  ] as const) {
    handle(schema, async (_, request) => ({
      [kind]: (await listAll(servers, kind, via(request))).map(({ item }) => item),
    }));
  }
  handle(mcp.ReadResourceRequestSchema, async ({ method, params: { uri } }, request) => {
    if (touchesKeelson({ uri }, (await converse()).context))
      throw new mcp.McpError(
        mcp.ErrorCode.InvalidParams,
        "Agents may not read Keelson's own data.",
      );
    const server = await resourceServer(uri, request);
    return admitted(
      "read_resource",
      { uri },
      server.request(method, { uri }, via(request)),
      (text) => ({ contents: [{ uri, text }] }),
    );
  });
  for (const schema of [mcp.SubscribeRequestSchema, mcp.UnsubscribeRequestSchema]) {
    handle(schema, async ({ method, params: { uri } }, request) => {
      const server = await resourceServer(uri, request);
      const answer = await server.request(method, { uri }, via(request));
      if (method === "resources/subscribe") subscribed.set(uri, server);
      else subscribed.delete(uri);
      return answer;
    });
  }

  handle(mcp.CompleteRequestSchema, async ({ method, params }, request) => {
    const { ref } = params;
    const prompt = ref.type === "ref/prompt" ? await promptNamed(ref.name, request) : undefined;
    const server = prompt?.server ?? (await resourceServer("uri" in ref ? ref.uri : "", request));
    if (!server.capabilities.completions) return { completion: { values: [] } };
    return server.request(
      method,
      { ...params, ref: prompt ? { ...ref, name: prompt.item.name } : ref },
      via(request),
    );
  });

  return registry.listen((notice) => {
    if (!RELAYED.test(notice.method) || !own.getClientVersion()) return;
    void converse()
      .then(() => own.notification(notice as mcp.ServerNotification))
      .catch(() => {});
    // A server says this as it starts, and if that is after a crash it has forgotten its subscriptions.
    for (const [uri, server] of notice.method.includes("resources/list") ? subscribed : []) {
      void server
        .request("resources/subscribe", { uri }, { signal: AbortSignal.timeout(5000) })
        .catch(() => {});
    }
  });
}
