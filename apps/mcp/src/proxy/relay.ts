import { randomUUID } from "node:crypto";
import type { McpServer } from "@keelson/capabilities";
import type { Conversation } from "@keelson/checkpoint";
import type { Keelson } from "@keelson/runtime";
import { touchesKeelson } from "@keelson/safety";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { findResourceServer, listAll, listPrompts } from "./catalogues.js";
import { type ClientRequest, createRelayOptions, type RelayOptions } from "./relay-options.js";

const RELAYED = /^notifications\/(?:(?:tools|prompts|resources)\/list_changed|resources\/updated)$/;
const RESOURCE_NOT_FOUND = -32002;

export const PROXY_CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
};

/**
 * Relays the servers' prompts, resources and notifications to the client, until the returned
 * function is called. Text that a model will read passes the checkpoint as a tool's result does.
 */
export function startRelay(
  own: Server,
  { host: { registry } }: Keelson,
  openConversation: () => Promise<Conversation>,
  warn: RelayOptions["warn"],
): () => void {
  const { servers } = registry;
  const toOptions = (request: ClientRequest) => createRelayOptions(request, warn);
  const subscribed = new Map<string, McpServer>();
  /**
   * Opens the conversation before each request. That throws for a caller who has lost access to the
   * project, so nothing is relayed to them.
   */
  const handle: Server["setRequestHandler"] = (schema, handler) =>
    own.setRequestHandler(schema, (...given) => openConversation().then(() => handler(...given)));

  async function requireResourceServer(uri: string, request: ClientRequest) {
    const server = await findResourceServer(servers, uri, toOptions(request));
    if (server) return server;
    throw new mcp.McpError(RESOURCE_NOT_FOUND, `No server has the resource ${uri}.`);
  }
  async function requirePrompt(name: string, request: ClientRequest) {
    const prompt = (await listPrompts(servers, toOptions(request))).get(name);
    if (prompt) return prompt;
    throw new mcp.McpError(mcp.ErrorCode.InvalidParams, `There is no prompt ${name}.`);
  }
  async function admitAnswer(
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
    const { value, handle } = await (await openConversation()).admit(call, output);
    if ("code" in output)
      throw new mcp.McpError(
        Number.isInteger(output.code) ? output.code : mcp.ErrorCode.InternalError,
        String(value).replace(/^(MCP error -?\d+: )+/, ""),
      );
    return (handle ? asNotice(String(value)) : value) as never;
  }

  handle(mcp.ListPromptsRequestSchema, async (_, request) => ({
    prompts: [...(await listPrompts(servers, toOptions(request)))].map(([name, { item }]) => ({
      ...item,
      name,
    })),
  }));
  handle(mcp.GetPromptRequestSchema, async ({ method, params }, request) => {
    const { server, item } = await requirePrompt(params.name, request);
    const asked = { name: item.name, arguments: params.arguments };
    return admitAnswer(
      "get_prompt",
      asked,
      server.request(method, asked, toOptions(request)),
      (text) => ({
        messages: [{ role: "user", content: { type: "text", text } }],
      }),
    );
  });

  for (const [schema, kind] of [
    [mcp.ListResourcesRequestSchema, "resources"],
    [mcp.ListResourceTemplatesRequestSchema, "resourceTemplates"],
  ] as const) {
    handle(schema, async (_, request) => ({
      [kind]: (await listAll(servers, kind, toOptions(request))).map(({ item }) => item),
    }));
  }
  handle(mcp.ReadResourceRequestSchema, async ({ method, params: { uri } }, request) => {
    if (touchesKeelson({ uri }, (await openConversation()).context))
      throw new mcp.McpError(
        mcp.ErrorCode.InvalidParams,
        "Agents may not read Keelson's own data.",
      );
    const server = await requireResourceServer(uri, request);
    return admitAnswer(
      "read_resource",
      { uri },
      server.request(method, { uri }, toOptions(request)),
      (text) => ({ contents: [{ uri, text }] }),
    );
  });
  for (const schema of [mcp.SubscribeRequestSchema, mcp.UnsubscribeRequestSchema]) {
    handle(schema, async ({ method, params: { uri } }, request) => {
      const server = await requireResourceServer(uri, request);
      const answer = await server.request(method, { uri }, toOptions(request));
      if (method === "resources/subscribe") subscribed.set(uri, server);
      else subscribed.delete(uri);
      return answer;
    });
  }

  handle(mcp.CompleteRequestSchema, async ({ method, params }, request) => {
    const { ref } = params;
    const prompt = ref.type === "ref/prompt" ? await requirePrompt(ref.name, request) : undefined;
    const server =
      prompt?.server ?? (await requireResourceServer("uri" in ref ? ref.uri : "", request));
    if (!server.capabilities.completions) return { completion: { values: [] } };
    return server.request(
      method,
      { ...params, ref: prompt ? { ...ref, name: prompt.item.name } : ref },
      toOptions(request),
    );
  });

  return registry.listen((notice) => {
    if (!RELAYED.test(notice.method) || !own.getClientVersion()) return;
    void openConversation()
      .then(() => own.notification(notice as mcp.ServerNotification))
      .catch(() => {});
    // A server sends this notification when it starts. After a crash it has lost its subscriptions,
    // so they are renewed.
    for (const [uri, server] of notice.method.includes("resources/list") ? subscribed : []) {
      void server
        .request("resources/subscribe", { uri }, { signal: AbortSignal.timeout(5000) })
        .catch(() => {});
    }
  });
}
