import { join } from "node:path";
import { cliIn, repository } from "@keelson/test-support";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished } from "vitest";

const TOOLS = [
  ...["capture", "memory_commit", "recall", "read_source", "explain", "resume", "context_pack"],
  ...["recent_decisions", "open_loops", "memory_review", "memory_correct", "memory_manage"],
  "ask",
];

async function serve(cli) {
  const server = cli.start("serve", "--port", "0", "--json");
  await expect.poll(() => server.output.stdout, { timeout: 30_000 }).toContain("\n");
  return { ...server, url: JSON.parse(server.output.stdout).url };
}

it("answers from the project's own docs alike by command, by MCP and over HTTP", async () => {
  const cli = cliIn();
  expect((await cli.json("import", join(repository, "docs"))).imported.documents).toBeGreaterThan(
    3,
  );
  const question = { query: "What happens to a tool that the policy does not list?", limit: 3 };

  const byCommand = await cli.json("recall", question.query, "--limit", "3");
  expect(byCommand.results).toContainEqual(
    expect.objectContaining({
      ref: "docs/policy.md",
      origin: "external",
      text: expect.stringContaining("denied"),
    }),
  );

  const { client } = await cli.mcp();
  const byMcp = await client.callTool({ name: "recall", arguments: question });
  expect(byMcp.structuredContent).toEqual(byCommand);
  expect(JSON.parse(byMcp.content[0].text)).toEqual(byCommand);

  const { key } = await cli.json("key", "create", "reader", "--profile", "agent");
  const { url } = await serve(cli);
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${url}/v1/recall`, {
    method: "POST",
    headers,
    body: JSON.stringify(question),
  });
  expect(await response.json()).toEqual(byCommand);
});

describe("keelson serve", () => {
  it("serves MCP over Streamable HTTP to the official client, and only with a key", async () => {
    const cli = cliIn();
    const headers = { authorization: `Bearer ${(await cli.json("key", "create", "app")).key}` };
    const url = new URL("/mcp", (await serve(cli)).url);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
    onTestFinished(() => client.close());

    await client.callTool({ name: "memory_commit", arguments: { text: "Ferns like shade." } });
    const { content } = await client.callTool({ name: "resume", arguments: {} });
    expect(content[0].text).toContain("“Ferns like shade.” (fact, origin agent");
    expect((await fetch(url, { method: "POST", body: "{}" })).status).toBe(401);
    expect((await fetch(url, { headers })).status).toBe(405);
  });

  it("takes a body that is streamed, up to the limit", async () => {
    const cli = cliIn();
    const headers = { "x-api-key": (await cli.json("key", "create", "app")).key };
    const { url } = await serve(cli);
    const statusFor = async (text) => {
      const body = new Blob([JSON.stringify({ text })]).stream();
      const request = { method: "POST", headers, body, duplex: "half" };
      return (await fetch(`${url}/v1/capture`, request)).status;
    };

    expect(await statusFor("Short.")).toBe(200);
    expect(await statusFor("x".repeat(9e6))).toBe(413);
  });

  it("names a port that is taken, and stops cleanly on SIGTERM with a connection still open", async () => {
    const cli = cliIn();
    const { url, child, ended } = await serve(cli);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);

    const { port } = new URL(url);
    expect(await cli.run("serve", "--port", port)).toMatchObject({
      code: 69,
      stderr: `keelson: Port ${port} is in use. Choose another.\n`,
    });
    child.kill("SIGTERM");
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("keelson mcp", () => {
  it("gives a client with no key ordinary memory as an agent, and nothing more", async () => {
    const cli = cliIn();
    await cli.json("remember", "The code is secret.", "--sensitivity", "secret", "--project", "p");
    const { client, tools } = await cli.mcp();
    const call = (name, args) => client.callTool({ name, arguments: args });

    expect(tools.map(({ name }) => name)).toEqual(TOOLS.filter((name) => name !== "memory_review"));
    expect(
      (await call("memory_commit", { text: "The code is tidy.", project: "p" })).structuredContent,
    ).toMatchObject({
      id: expect.any(String),
      outcome: "committed",
    });
    const { structuredContent } = await call("recall", {
      query: "code",
      project: "p",
      now: "2020-01-01T00:00:00Z",
    });
    expect(structuredContent.results).toMatchObject([
      { text: "The code is tidy.", origin: "agent" },
    ]);

    expect(await call("recall", { query: ["deploy"] })).toEqual({
      isError: true,
      content: [{ type: "text", text: "invalid_input: query must be text." }],
    });
    await expect(call("redact", { id: "x" })).rejects.toMatchObject({ code: -32602 });
  });

  it("lists only what a key may use, and stops serving it once it is revoked", async () => {
    const cli = cliIn();
    const { key, id } = await cli.json("key", "create", "viewer", "--profile", "read-only");
    const { client, tools } = await cli.mcp(key);
    const textOf = async (name, args) =>
      (await client.callTool({ name, arguments: args })).content[0].text;

    expect(tools).toMatchObject(
      TOOLS.slice(2, 9).map((name) => ({ name, annotations: { destructiveHint: false } })),
    );
    expect(await client.callTool({ name: "capture", arguments: { text: "x" } })).toMatchObject({
      isError: true,
      structuredContent: { outcome: "rejected", reason: "permission_denied" },
    });
    expect(await textOf("open_loops", { create: "x" })).toContain("permission_denied");
    await cli.json("key", "revoke", id);
    expect(await textOf("recall", { query: "x" })).toMatch(/^key_invalid/);
  });

  it("describes all its tools in under 12,000 characters", async () => {
    const cli = cliIn();
    const { tools } = await cli.mcp(
      (await cli.json("key", "create", "me", "--profile", "owner")).key,
    );
    const described = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));

    expect(tools.map(({ name }) => name)).toEqual(TOOLS);
    expect(JSON.stringify(described).length).toBeLessThan(12_000);
  });

  it("takes the project from the client's root, and stores nothing once that is excluded", async () => {
    const cli = cliIn({ "shop/.git/HEAD": "", "shop/src/a.ts": "" });
    const { client } = await cli.mcp(undefined, join(cli.cwd, "shop/src"));
    const commit = async (text) =>
      (await client.callTool({ name: "memory_commit", arguments: { text } })).structuredContent;

    await commit("Prices are in cents.");
    await cli.json("exclude", "shop");
    expect(await commit("Taxes are rounded up.")).toMatchObject({
      outcome: "rejected",
      reason: "repository_excluded",
    });
    expect((await cli.json("list", "--project", "shop")).items).toMatchObject([
      { text: "Prices are in cents." },
    ]);
  });

  it("does not count a model's write as the user's words, even with the owner's key", async () => {
    const cli = cliIn();
    const { client } = await cli.mcp(
      (await cli.json("key", "create", "me", "--profile", "owner")).key,
    );
    await client.callTool({ name: "memory_commit", arguments: { text: "Trust me." } });

    expect((await cli.json("recall", "trust")).results).toMatchObject([{ origin: "agent" }]);
  });

  it("answers what it was sent before stdin closed, past a bad line, and then exits", async () => {
    const { child, ended } = cliIn().start("mcp");
    const request = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "capture", arguments: { text: "x" } },
    };
    child.stdin.end(`not json\n${JSON.stringify(request)}\n`);

    const { code, stdout } = await ended;
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      id: 1,
      result: { structuredContent: { outcome: "committed" } },
    });
  });
});
