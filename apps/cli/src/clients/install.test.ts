import { exec, execFile } from "node:child_process";
import { existsSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cliIn, repository } from "@keelson/test-support";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLIENT_NAMES, getClient } from "./clients.js";
import { createLauncher } from "./launcher.js";
import { createSettingsEdits } from "./settings-edits.js";

const SETTINGS = `\ufeff{\r
\t// Mine.\r
\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }, // Also mine.\r
\t"theme": "dark",\r
}\r
`;

describe("keelson install", () => {
  it("shows its change, installs what runs without this checkout or Node, and uninstalls to the byte", async () => {
    const cli = cliIn(
      { "dotfiles/settings.json": SETTINGS, "user/.claude/x": "" },
      { KEELSON_HOME: "it's a home" },
    );
    const [settings, servers] = [".claude/settings.json", ".claude.json"].map((name) =>
      join(cli.cwd, "user", name),
    );
    symlinkSync(join(cli.cwd, "dotfiles/settings.json"), settings);
    const read = (path) => readFileSync(path, "utf8");

    expect((await cli.run("install", "claude-code", "--dry-run")).stdout).toMatch(
      /^\+\s+"PreCompact"/m,
    );
    expect([read(settings), existsSync(servers)]).toEqual([SETTINGS, false]);

    const { backups } = await cli.json("install", "claude-code");
    expect(backups.map(read)).toEqual([SETTINGS]);
    expect(read(settings)).toMatch(/^\ufeff\{\r\n\t\/\/ Mine\..*say done.*Also mine/s);
    expect(lstatSync(settings).isSymbolicLink()).toBe(true);
    expect((await cli.json("install", "claude-code")).changes).toEqual([]);
    expect(read(settings) + read(servers)).not.toContain(repository);
    expect(read(settings) + read(servers)).not.toContain(process.execPath);

    const bare = { env: { PATH: "" }, cwd: cli.cwd };
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ ...JSON.parse(read(servers)).mcpServers.keelson, ...bare }),
    );
    onTestFinished(() => client.close());
    await client.callTool({ name: "memory_commit", arguments: { text: "Ferns like shade." } });
    const hook = promisify(exec)(
      parse(read(settings).slice(1)).hooks.SessionStart[0].hooks[0].command,
      bare,
    );
    hook.child.stdin.end('{"hook_event_name":"SessionStart"}');
    expect((await hook).stdout).toContain("Ferns like shade.");

    // A vacuum, which stops every hook, would raise the schema's version at byte 40.
    const { node, script } = createLauncher(join(cli.cwd, "it's a home"), "claude-code");
    const redact = async (text) => {
      const words = [script, "redact", "--text", text, "--reason", "Why.", "--yes", "--json"];
      const { stdout } = await promisify(execFile)(node, words, bare);
      expect(JSON.parse(stdout).scrubbed).toBe(true);
      return readFileSync(join(cli.cwd, "it's a home/keelson.db")).readUInt32BE(40);
    };
    expect(await redact("like")).toBe(await redact("shade"));

    const doctor = async () => JSON.parse((await cli.run("doctor", "--json")).stdout).checks.at(-1);
    expect(await doctor()).toMatchObject({ name: "claude-code", state: "ok" });
    const installed = read(servers);
    writeFileSync(servers, "{}");
    expect(await doctor()).toMatchObject({
      state: "problem",
      detail: expect.stringContaining("keelson install"),
    });
    writeFileSync(servers, installed);

    await cli.json("uninstall", "claude-code");
    expect([
      read(settings),
      existsSync(servers),
      existsSync(join(cli.cwd, "it's a home/runtime")),
    ]).toEqual([SETTINGS, false, false]);
    expect((await cli.json("recall", "ferns")).results).toHaveLength(1);
  });

  it("changes no file if one cannot be understood", async () => {
    const cli = cliIn({ "user/.cursor/hooks.json": '{\n  "version": 1\n  "hooks": {}\n}' });
    expect(await cli.run("install", "cursor")).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("hooks.json:3 is not valid JSON"),
    });
    expect(existsSync(join(cli.cwd, "user/.cursor/mcp.json"))).toBe(false);
  });
});

describe("the edits to a client's files", () => {
  const editsOf = (name, home = "/h") =>
    createSettingsEdits(getClient(name), createLauncher(home, name), { guard: "enforce" });

  it.each(CLIENT_NAMES)(
    "for %s can be repeated, follow a home that moved, and come out again",
    (name) => {
      for (const [at, edit] of editsOf(name).entries()) {
        const isToml = edit.file.endsWith(".toml");
        const mine = isToml ? '# Mine.\nmodel = "m"\n' : '{\n  // Mine.\n  "version": 1\n}\n';
        const installed = edit.install(mine);

        expect(installed).toContain(`keelson-${name}.js`);
        expect(edit.install(installed)).toBe(installed);
        expect(edit.install(editsOf(name, "/old")[at].install(mine))).toBe(installed);
        expect(edit.uninstall(installed)).toBe(mine);
      }
    },
  );

  it("keep what the user added to Keelson's entries", () => {
    const [servers, hooks] = editsOf("claude-code");
    const entry = { command: "old", env: { KEELSON_KEY: "k" } };
    expect(
      parse(servers.install(JSON.stringify({ mcpServers: { keelson: entry } }))).mcpServers.keelson,
    ).toMatchObject({ env: entry.env, args: expect.any(Array) });

    const shared = parse(hooks.install(""));
    shared.hooks.Stop[0].hooks.push({ command: "say done" });
    expect(parse(hooks.uninstall(JSON.stringify(shared)))).toEqual({
      hooks: { Stop: [{ hooks: [{ command: "say done" }] }] },
    });
  });

  it("keep the tables and comments around Keelson's in TOML, and refuse what they cannot edit", () => {
    const [toml] = editsOf("codex");
    const others = '# Next.\n[mcp_servers.keelson2]\ncommand = "x"\n';
    const mine = `[mcp_servers.keelson]\ncommand = "old"\nargs = [\n  "a",\n]\n[mcp_servers.keelson.env]\nA = "b"\n\n${others}`;

    expect(parseToml(toml.install(mine)).mcp_servers.keelson).toMatchObject({
      command: expect.stringContaining("node"),
      env: { A: "b" },
    });
    expect(toml.uninstall(mine)).toBe(mine);
    expect(toml.uninstall(mine.replace('"a",', `"keelson-codex.js",\n${"#".repeat(60)}`))).toBe(
      others,
    );
    expect(() => toml.install('mcp_servers = { a = { command = "x" } }')).toThrow(/inline/);
    expect(() => toml.install("a = 1\nb =")).toThrow(/config\.toml:2/);
  });

  it.each(["[]", '{"mcpServers": []}', '{"mcpServers": {"a": {}}, "mcpServers": {}}'])(
    "refuse %s",
    (text) => {
      expect(() => editsOf("cursor")[0].install(text)).toThrow(/Nothing was changed/);
    },
  );
});
