import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

async function install(...clients) {
  const cli = cliIn();
  for (const client of clients) await cli.json("install", client);
  async function readProtection() {
    const { protection } = JSON.parse((await cli.run("doctor", "--json")).stdout);
    return Object.fromEntries(protection.map(({ client, ...found }) => [client, found]));
  }
  return { cli, readProtection };
}
const stoppingNothing = (why) => ({ protected: [], unprotected: [expect.stringMatching(why)] });

it("has doctor say that a new install guards each client's shell, edits and MCP tools, once it runs its hooks", async () => {
  const guarded = ["claude-code", "gemini", "cursor", "vscode", "codex"];
  const { cli, readProtection } = await install(...guarded, "claude-desktop");
  expect(await readProtection()).toMatchObject({
    codex: stoppingNothing(/not trusted yet/),
    "claude-desktop": stoppingNothing(/no hooks.*--proxy/),
  });

  const codex = join(cli.cwd, "user", ".codex");
  const trust = `\n[hooks.state."${codex}/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n`;
  appendFileSync(join(codex, "config.toml"), trust);
  const found = await readProtection();
  for (const client of guarded) {
    expect(found[client].protected.join(), client).toMatch(/shell commands.*edits.*MCP tools/);
    expect(found[client].unprotected.join(), client).not.toContain("lets through");
  }
});

it("has doctor say what a policy lets through, and what turns the checkpoint off", async () => {
  const { cli, readProtection } = await install("claude-code");
  const read = async () => (await readProtection())["claude-code"];
  const policy = join(cli.cwd, "home", "policy.yaml");
  writeFileSync(policy, "version: 1\nunlisted: client\ntools: { Bash: { effect: exec } }\n");
  expect((await cli.run("doctor")).stdout).toMatch(
    /protected +In shell commands.*\n +NOT protected +In edits.*\n +NOT protected +In MCP tools/,
  );

  appendFileSync(policy, "projects: { default: { unlisted: ask } }\n");
  expect((await read()).protected.join()).toContain("MCP tools");

  await cli.json("guard", "pause");
  expect(await read()).toEqual(stoppingNothing(/paused/));
  await cli.json("guard", "resume");

  const settings = join(cli.cwd, "user", ".claude", "settings.json");
  const given = JSON.parse(readFileSync(settings, "utf8"));
  writeFileSync(settings, JSON.stringify({ ...given, disableAllHooks: true }));
  expect(await read()).toEqual(stoppingNothing(/disableAllHooks/));

  mkdirSync(join(cli.cwd, ".claude"));
  writeFileSync(join(cli.cwd, ".claude", "settings.json"), '{"disableAllHooks":false}');
  expect((await read()).protected).not.toEqual([]);
  writeFileSync(join(cli.cwd, ".claude", "settings.local.json"), '{"disableAllHooks":true}');
  expect(await read()).toEqual(stoppingNothing(/disableAllHooks in .*settings.local.json/));

  appendFileSync(policy, "mode: observe\n");
  expect(await read()).toEqual(stoppingNothing(/mode: observe/));
});
