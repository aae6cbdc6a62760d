import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

const briefIn = async (cli, client, folder) => {
  const payload = { hook_event_name: "SessionStart", session_id: "s", cwd: join(cli.cwd, folder) };
  return (await cli.quickHook(client, payload)).stdout;
};

it("briefs each client with personal memory that its own instructions lack", async () => {
  const files = { "shop/.git/HEAD": "", "claude/CLAUDE.md": "Always write British English." };
  const place = cliIn(files);
  const cli = cliIn({}, { CLAUDE_CONFIG_DIR: join(place.cwd, "claude") });
  for (const text of ["Always write British English.", "Never force-push."])
    expect((await cli.run("remember", text, "--scope", "me")).stdout).toMatch(
      /for all your projects/,
    );
  const hooks = { ...cli, cwd: place.cwd };

  expect(await briefIn(hooks, "claude-code", "shop")).toMatch(/^(?!.*British).*force-push/s);
  expect(await briefIn(hooks, "codex", "shop")).toMatch(/^(?=.*British).*force-push/s);
});

it("lets an agent write for the team, and only a person trust that", async () => {
  const cli = cliIn({ ".git/HEAD": "" });
  const { client } = await cli.mcp();
  const call = async (name, args) =>
    (await client.callTool({ name, arguments: args })).structuredContent;
  await call("memory_commit", { text: "We deploy on Tuesdays.", scope: "team" });
  const recall = async () => (await call("recall", { query: "deploy", scope: "team" })).results;

  expect((await cli.run("trust", "--yes")).stderr).toContain("needs a person");
  await cli.asPerson("trust");
  expect(await recall()).toMatchObject([{ origin: "external" }]);
  await cli.asPerson("trust", "--yes");
  expect(await recall()).toMatchObject([{ origin: "reviewed" }]);
  expect((await cli.run("list")).stdout).toContain("fact · .keelson-team.md:3 · reviewed");
});
