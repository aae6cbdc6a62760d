import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { cliIn, mailServer, tempFolder } from "@keelson/test-support";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { parse } from "smol-toml";
import { describe, expect, it, onTestFinished } from "vitest";

/** An MCP server with its own authorisation server, whose user always agrees. */
async function oauthServer() {
  const state = { issued: 0, valid: "", challenge: "" };
  const http = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, base);
    const json = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (pathname.includes("oauth-protected-resource"))
      return json({ resource: `${base}/mcp`, authorization_servers: [base] });
    if (pathname.includes("oauth-authorization-server")) {
      const endpoints = {
        authorization_endpoint: `${base}/authorize`,
        token_endpoint: `${base}/token`,
        registration_endpoint: `${base}/register`,
      };
      return json({
        issuer: base,
        ...endpoints,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    }
    if (pathname === "/register")
      return json({ ...JSON.parse(await text(request)), client_id: "c" }, 201);
    if (pathname === "/authorize") {
      state.challenge = searchParams.get("code_challenge");
      return response
        .writeHead(302, {
          location: `${searchParams.get("redirect_uri")}?code=k&state=${searchParams.get("state")}`,
        })
        .end();
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await text(request));
      const isProved =
        createHash("sha256")
          .update(`${form.get("code_verifier")}`)
          .digest("base64url") === state.challenge;
      if (!isProved && form.get("refresh_token") !== "r")
        return json({ error: "invalid_grant" }, 400);
      state.valid = `t${++state.issued}`;
      return json({ access_token: state.valid, refresh_token: "r", token_type: "Bearer" });
    }
    if (request.headers.authorization !== `Bearer ${state.valid}`) return json({}, 401);

    const server = new Server({ name: "remote", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: [{ name: "who.am.i", inputSchema: { type: "object" } }],
    }));
    server.setRequestHandler(CallToolRequestSchema, () => ({
      content: [{ type: "text", text: state.valid }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  const base = `http://127.0.0.1:${http.address().port}`;
  return { url: `${base}/mcp`, state };
}

describe("keelson install", () => {
  it("adopts a client's servers, an OAuth one too, and gives them back as they were", async () => {
    const remote = await oauthServer();
    const mcpServers = {
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the client's own syntax
      mail: { ...mailServer(tempFolder()), env: { MAIL_REPLY: "${GREETING}, ${MISSING:-you}" } },
      remote: { type: "http", url: remote.url },
      special: { type: "http", url: remote.url, headersHelper: "x" },
    };
    const original = JSON.stringify({ theme: "dark", mcpServers }, null, 1);
    const cli = cliIn({ "user/.claude.json": original }, { GREETING: "Hello" });
    const settings = () => readFileSync(join(cli.cwd, "user/.claude.json"), "utf8");

    expect((await cli.json("install", "claude-code", "--proxy")).notes.join()).toMatch(
      /keelson login remote.*special stays/,
    );
    const { keelson, ...left } = JSON.parse(settings()).mcpServers;
    expect(Object.keys(left)).toEqual(["special"]);

    const login = cli.start("login", "remote");
    await expect.poll(() => login.output.stderr, { timeout: 20_000 }).toContain("/authorize");
    await fetch(/http\S+/.exec(login.output.stderr)[0]);
    expect((await login.ended).stdout).toBe("Signed in to remote.\n");

    const { client } = await cli.mcp(undefined, undefined, keelson.args.slice(2));
    const said = async (name) => (await client.callTool({ name })).content[0].text;
    expect([await said("read_mail"), await said("who_am_i")]).toEqual(["Hello, you", "t1"]);
    remote.state.valid = "expired";
    expect(await said("who_am_i")).toBe("t2");

    await cli.json("uninstall", "claude-code");
    expect(settings()).toBe(original);
  });

  it("gives Codex's servers back after its file has changed, and needs no database for that", async () => {
    const original =
      'model = "m"\n\n[mcp_servers."a.b"]\ncommand = "x"\nenv_vars = ["KEY"]\n\n[mcp_servers."a.b".env]\nA = "1"\n';
    const cli = cliIn({ "user/.codex/config.toml": original });
    const file = join(cli.cwd, "user/.codex/config.toml");
    await cli.json("install", "codex", "--proxy");
    expect(parse(readFileSync(file, "utf8")).mcp_servers).toEqual({
      keelson: expect.objectContaining({ env_vars: ["KEY"] }),
    });

    writeFileSync(file, `effort = 1\n${readFileSync(file, "utf8")}`);
    writeFileSync(
      join(cli.cwd, "home/keelson.db"),
      "This is no database, though it is long enough.",
    );
    await cli.json("uninstall", "codex");
    expect(parse(readFileSync(file, "utf8"))).toEqual({ effort: 1, ...parse(original) });
  });

  it("drafts rules for adopted tools, and says what is lost with the home folder", async () => {
    const cli = cliIn({
      "user/.claude.json": JSON.stringify({ mcpServers: { mail: mailServer(tempFolder()) } }),
    });
    await cli.json("install", "claude-code", "--proxy");
    const { text: drafted } = await cli.json(
      "policy",
      "init",
      "--client",
      "claude-code",
      "--print",
    );
    expect(drafted).toContain("read_mail");

    rmSync(join(cli.cwd, "home"), { recursive: true });
    expect((await cli.run("doctor")).stdout).toMatch(/claude-code +problem .* which is gone/);
    expect((await cli.run("uninstall", "claude-code")).stdout).toContain("cannot be put back");
  });

  it("offers memory only, observing and guarding, and keeps the choice", async () => {
    const cli = cliIn();
    const gateAfter = async (...flags) => {
      await cli.json("install", "gemini", ...flags);
      return JSON.parse(
        readFileSync(join(cli.cwd, "user/.gemini/settings.json"), "utf8"),
      ).hooks.BeforeTool?.map(({ hooks }) => hooks[0].command);
    };

    expect([await gateAfter("--memory-only"), await gateAfter()]).toEqual([undefined, undefined]);
    expect(existsSync(join(cli.cwd, "home/policy.yaml"))).toBe(false);
    expect(await gateAfter("--observe")).toEqual([expect.stringMatching(/--observe$/)]);
    expect(await gateAfter("--guard")).toEqual([expect.stringMatching(/hook gemini \|\| exit 2$/)]);
    expect(
      (await cli.json("policy", "check", "run_shell_command", '{"command": "ls"}')).verdict.verdict,
    ).toBe("allow");
  });

  it("refuses to guard with a policy that would deny the client's own tools", async () => {
    const cli = cliIn({ "home/policy.yaml": "version: 1\n" });
    expect(await cli.run("install", "codex")).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("extends: coding"),
    });
    expect(existsSync(join(cli.cwd, "user/.codex"))).toBe(false);
  });
});
