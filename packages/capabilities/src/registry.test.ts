import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { filesystemServer, tempFolder } from "@keelson/test-support";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { defineTool } from "./functions/define-tool.js";
import { openRegistry } from "./registry.js";

const aTool = (name, run = () => "ok", fields = {}) =>
  defineTool({
    name,
    description: "For tests.",
    input: z.strictObject({ n: z.int().default(1) }),
    run,
    ...fields,
  });
const aCall = (name, args = {}) => ({
  id: "1",
  name,
  arguments: typeof args === "string" ? args : JSON.stringify(args),
});

async function open(options) {
  const registry = await openRegistry(options);
  onTestFinished(() => registry.close());
  return registry;
}

/** An MCP server over HTTP that lists one tool a page. */
async function httpServer(tools, result) {
  const http = createServer(async (request, response) => {
    const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const page = Number(params?.cursor ?? 0);
      return { tools: [tools[page]], nextCursor: tools[page + 1] && `${page + 1}` };
    });
    server.setRequestHandler(CallToolRequestSchema, () => result);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return { url: `http://127.0.0.1:${http.address().port}/mcp` };
}

describe("function tools", () => {
  it("get parsed arguments, and their values and errors become results", async () => {
    const registry = await open({
      tools: [
        aTool("echo", (input) => input),
        aTool("fail", () => Promise.reject(new Error("Full."))),
      ],
    });

    expect(await registry.call(aCall("echo", ""))).toEqual({ value: { n: 1 }, isError: false });
    expect(await registry.call(aCall("fail"))).toEqual({ value: "Full.", isError: true });
  });

  it.each([
    ['{"n":"one"}', "n must be a number."],
    ['{"m":1}', "m is not a known field; use n."],
    ['{"n":', "the arguments must be a JSON object."],
    ["[1]", "the arguments must be a JSON object."],
  ])("never run on the arguments %s", async (args, detail) => {
    const ran = [];
    const registry = await open({ tools: [aTool("tool", () => ran.push(1))] });

    expect(registry.check(aCall("tool", args))).toEqual({ kind: "invalid_arguments", detail });
    expect(await registry.call(aCall("tool", args))).toEqual({ value: detail, isError: true });
    expect(ran).toEqual([]);
  });

  it("are told to stop, and no longer waited for, past the time limit", async () => {
    let told;
    const hang = (_, { signal }) => {
      told = signal;
      return new Promise(() => {});
    };
    const registry = await open({ tools: [aTool("hang", hang)], toolTimeoutMs: 20 });

    expect(await registry.call(aCall("hang"))).toEqual({
      value: expect.stringContaining("may or may not"),
      isError: true,
      isUncertain: true,
    });
    expect(told.aborted).toBe(true);
  });
});

describe("MCP tools", () => {
  it("come from a real server on stdio, with its own schemas enforced before the call", async () => {
    const folder = tempFolder({ "a.txt": "Hello." });
    const registry = await open({
      mcpServers: { files: { ...filesystemServer(folder), prefix: "fs_" } },
    });

    expect(registry.findings).toEqual([]);
    expect(registry.tools.get("fs_read_text_file")).toMatchObject({
      source: "mcp:files",
      idempotent: false,
    });
    expect(
      await registry.call(aCall("fs_read_text_file", { path: join(folder, "a.txt") })),
    ).toMatchObject({ value: { content: [{ text: "Hello." }] }, isError: false });
    expect(
      (await registry.call(aCall("fs_read_text_file", { path: join(folder, "none") }))).isError,
    ).toBe(true);
    expect(registry.check(aCall("fs_read_text_file", { path: 1 }))).toEqual({
      kind: "invalid_arguments",
      detail: "path must be string.",
    });
  });

  it("come from every page of an HTTP server, and one bad schema costs only its own tool", async () => {
    const pair = { type: "array", prefixItems: [{ type: "integer" }] };
    const tools = [
      {
        name: "bad",
        description: "x",
        inputSchema: { type: "object", properties: { a: { type: "txet" } } },
      },
      {
        name: "good",
        description: "x",
        inputSchema: { type: "object", $async: true, properties: { pair } },
      },
    ];
    const result = {
      content: [{ type: "image", data: "AA==", mimeType: "image/png" }],
      structuredContent: { n: 1 },
    };
    const registry = await open({ mcpServers: { web: await httpServer(tools, result) } });

    expect(registry.findings).toMatchObject([{ code: "schema_invalid", subject: "bad" }]);
    expect(registry.check(aCall("good", { pair: ["one"] })).kind).toBe("invalid_arguments");
    expect((await registry.call(aCall("good", { pair: [1] }))).value).toEqual(result);
  });
});

it("stops a server that a shell started and that ignores the end of its input", async () => {
  const folder = tempFolder();
  const { command, args } = filesystemServer(folder);
  const lingers = `data:text/javascript,import net from "node:net"; net.createServer((c) => c.resume()).listen("s")`;
  const registry = await open({
    mcpServers: {
      wrapped: {
        command: "sh",
        args: ["-c", '"$@"; true', "sh", command, "--import", lingers, ...args],
        cwd: folder,
      },
    },
  });
  const socket = connect(join(folder, "s")).resume();
  await once(socket, "connect");

  await registry.close();
  await expect.poll(() => socket.closed).toBe(true);
});

describe("the start-up audit", () => {
  it("keeps out what cannot be governed, and reports a server that will not start", async () => {
    const registry = await open({
      tools: [
        aTool("twin"),
        aTool("twin"),
        aTool("has.dot"),
        aTool("quiet", undefined, { description: "" }),
        aTool("fine"),
      ],
      mcpServers: {
        missing: { command: join(tempFolder(), "none") },
        crashing: { command: process.execPath, args: ["-e", "console.error('No token.')"] },
      },
    });

    expect([...registry.tools.keys()]).toEqual(["quiet", "fine"]);
    expect(registry.check(aCall("twin"))).toEqual({ kind: "unknown_tool" });
    expect(registry.findings).toMatchObject([
      {
        code: "server_unavailable",
        subject: "missing",
        message: expect.stringContaining("ENOENT"),
      },
      {
        code: "server_unavailable",
        subject: "crashing",
        message: expect.stringContaining("No token."),
      },
      { code: "name_repeated", subject: "twin" },
      { code: "name_invalid", subject: "has.dot" },
      { code: "description_missing", subject: "quiet", severity: "warning" },
    ]);
  });
});
