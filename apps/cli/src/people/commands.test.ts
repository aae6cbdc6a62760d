import { cliIn, discordApp } from "@keelson/test-support";
import { expect, it } from "vitest";

it("sets up Discord, lets a stranger in and shows who they are, with another process serving", async () => {
  const cli = cliIn();
  const app = discordApp();
  const out = async (...args) => (await cli.run(...args)).stdout;
  const added = await cli.run("channel", "add", "family", "--public-key", app.publicKey);
  expect(added.stderr).toContain("keelson channel approve family");
  await cli.json("channel", "approve", "family");
  const { url } = await cli.serve();
  const say = async (...command) => {
    const signed = app.signed(app.command({ id: "42", global_name: "Ana\u202e" }, ...command));
    return (await (await fetch(`${url}/discord/family`, signed)).json()).data.content;
  };

  expect(await say("remember", { text: "I swim." })).toMatch(/^You have no access/);
  expect(await out("entity", "list", "--trust", "untrusted")).toMatch(
    /calls themselves "Ana[^\u202e]*" .* family:42\n$/,
  );
  await cli.json("entity", "edit", "family:42", "--name", "Ana", "--alias", "Annie");
  await cli.json(
    "entity",
    "elevate",
    "annie",
    "trusted-user",
    "--none",
    "tools",
    "--reason",
    "Family.",
  );
  expect(await say("remember", { text: "I swim." })).toBe("Remembered.");
  expect(await out("recall", "Does Annie swim?")).toMatch(
    /fact · Ana · user.*Took "Annie" for Ana/s,
  );
  expect(await out("entity", "show", "Ana")).toMatch(
    /tools +none.*2 interactions.*elevate +trusted-user +by owner +Family\./s,
  );
  expect(await out("entity", "context", "Ana", "family")).toMatch(/up to +internal/);
  expect(await cli.json("channel", "commands")).toContainEqual(
    expect.objectContaining({ name: "ask" }),
  );
});

it("takes a demotion of the local agent to its open MCP connection and its hooks", async () => {
  const cli = cliIn({ "home/policy.yaml": "version: 1\nunlisted: client\n" });
  const { client } = await cli.mcp();
  const call = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd: cli.cwd,
    tool_name: "Read",
    tool_input: {},
  };
  async function reach() {
    const { isError = false } = await client.callTool({
      name: "recall",
      arguments: { query: "x" },
    });
    const { code, stdout } = await cli.hook("claude-code", call);
    return [(await client.listTools()).tools.length > 0, !isError, code === 0 && stdout === ""];
  }

  expect(await reach()).toEqual([true, true, true]);
  await cli.json("entity", "demote", "local-agent");
  expect(await reach()).toEqual([false, false, false]);
  expect((await cli.hook("claude-code", call, "--observe")).stdout).toMatch(/"deny".*no access/);
  await cli.json("entity", "elevate", "local-agent");
  expect(await reach()).toEqual([true, true, true]);
});
