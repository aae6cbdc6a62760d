import { httpServer } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { openRegistry } from "../registry.js";

const aTool = (name, inputSchema = { type: "object" }) => ({ name, description: "x", inputSchema });
const aCall = (name, args = {}) => ({ id: "1", name, arguments: JSON.stringify(args) });
const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: { tools: {} },
  serverInfo: { name: "faulty", version: "1" },
};
const FINE = { content: [{ type: "text", text: "Fine." }] };

/** Written without the SDK, which would refuse to send most of this. Each tool misbehaves as it is named. */
const SERVER = `
const [hello, list, fine] = JSON.parse(process.argv[1]);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let lists = 0;
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => send({ id, result });
  if (method === "initialize") answer(hello);
  if (method === "tools/list") ++lists, answer(list);
  if (method !== "tools/call") return;
  if (params.name === "noisy") console.log("Starting up...");
  if (params.name === "restless") for (let at = 0; at < 200; at++) send({ method: "notifications/tools/list_changed" });
  if (params.name === "endless") return setInterval(() => process.stdout.write("x".repeat(1e6)), 5);
  if (params.name === "cut") return process.stdout.write('{"jsonrpc":"2.0","id', () => process.exit());
  if (params.name === "misshapen") return answer({ content: "Done." });
  if (params.name === "lists") return answer({ content: [], structuredContent: { lists } });
  if (params.name !== "hung") answer(fine);
});`;
const TOOLS = ["fine", "noisy", "restless", "endless", "cut", "misshapen", "lists", "hung"].map(
  (name) => aTool(name),
);

async function open(faulty, options = {}) {
  const registry = await openRegistry({ mcpServers: { faulty }, ...options });
  onTestFinished(() => registry.close());
  return registry;
}
const onStdio = (list = { tools: TOOLS }) => ({
  command: process.execPath,
  args: ["-e", SERVER, JSON.stringify([HELLO, list, FINE])],
});

describe("a server on stdio", () => {
  it.each([
    ["endless", /stopped before it answered \(it sent a message of over 10 MiB\)/],
    ["cut", /stopped before it answered/],
    ["misshapen", /not in MCP's format: content must be a list/],
  ])("leaves a call uncertain if its answer is %s, and takes the next", async (tool, message) => {
    const registry = await open(onStdio());
    expect(await registry.call(aCall(tool))).toEqual({
      value: expect.stringMatching(message),
      isError: true,
      isUncertain: true,
    });
    expect((await registry.call(aCall("fine"))).value).toEqual(FINE);
  });

  it("is no longer waited for when it hangs, and goes on with other calls", async () => {
    const registry = await open(onStdio(), { toolTimeoutMs: 2000 });
    const hung = registry.call(aCall("hung"));
    expect((await registry.call(aCall("noisy"))).value).toEqual(FINE);
    expect(await hung).toMatchObject({
      value: expect.stringContaining("did not answer in 2 s"),
      isUncertain: true,
    });
  });

  it("is waited for without end if the limit is Infinity", async () => {
    const registry = await open(onStdio(), { toolTimeoutMs: Infinity });
    const gaveUp = AbortSignal.timeout(100);
    await expect(registry.call(aCall("hung"), { signal: gaveUp })).rejects.toThrow(/timeout/);
  });

  it("is not asked for its tools again for each notice of a burst", async () => {
    const registry = await open(onStdio());
    await registry.call(aCall("restless"));
    let lists;
    for (let call = 0; call < 30; call += 1)
      ({ lists } = (await registry.call(aCall("lists"))).value.structuredContent);
    expect(lists).toBeGreaterThan(1);
    expect(lists).toBeLessThan(6);
  });

  it("loses only the tool that it lists wrongly", async () => {
    const registry = await open(onStdio({ tools: [aTool("odd", {}), aTool("fine")] }));
    expect([...registry.tools.keys()]).toEqual(["fine"]);
    expect(registry.findings).toMatchObject([
      { subject: "odd", message: expect.stringContaining("inputSchema.type") },
    ]);
  });

  it.each([
    [{ tools: "none" }, "its reply is not in MCP's format"],
    [{ tools: [], nextCursor: "again" }, "more than 100 pages"],
    [{ tools: Array(200).fill({ name: "a" }), nextCursor: "again" }, "more than 10,000 tools"],
  ])("is a finding if its list is unusable: %#", async (list, message) => {
    expect((await open(onStdio(list))).findings).toMatchObject([
      { code: "server_unavailable", message: expect.stringContaining(message) },
    ]);
  });

  it.each([
    ["backtracks", { properties: { a: { pattern: "^(a+)+$" } } }],
    ["refers to itself", { allOf: [{ $ref: "#" }] }],
  ])("cannot stop the process with a schema that %s", async (_, schema) => {
    const registry = await open(onStdio({ tools: [aTool("fine", { type: "object", ...schema })] }));
    expect(registry.check(aCall("fine", { a: `${"a".repeat(60)}!` }))).toEqual({
      kind: "invalid_arguments",
      detail: expect.stringContaining("could not be checked"),
    });
  });
});

it("gives up on an HTTP server's endless reply, and takes the next call", async () => {
  const { url } = await httpServer((request, response) => {
    const { id, method, params } = JSON.parse(request.text || "{}");
    if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
    response.writeHead(200, { "content-type": "application/json" });
    const result = { initialize: HELLO, "tools/list": { tools: TOOLS } }[method] ?? FINE;
    if (params?.name !== "endless")
      return response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    const more = () => response.write(" ".repeat(1e6));
    response.on("drain", more);
    more();
  });
  const registry = await open({ url });

  expect(await registry.call(aCall("endless"))).toMatchObject({
    value: expect.stringContaining("over 10 MiB"),
    isUncertain: true,
  });
  expect((await registry.call(aCall("fine"))).value).toEqual(FINE);
});

it("stops waiting for a server that never starts when its signal aborts", async () => {
  const stuck = { command: process.execPath, args: ["-e", "setInterval(() => {}, 1000)"] };
  const registry = await openRegistry({ mcpServers: { stuck }, signal: AbortSignal.timeout(200) });

  // Had it waited, there would be a finding that says so.
  expect([...registry.tools, ...registry.findings]).toEqual([]);
  await registry.close();
});
