import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";

const POLICY = `version: 1
tools:
  "{Bash,run_shell_command}":
    effect: exec
    arguments: { command: { shell: { unlisted: allow, ask: [ssh] } } }
`;
const CLIENTS = {
  "claude-code": ["PreToolUse", "PostToolUse", "Bash"],
  codex: ["PreToolUse", "PostToolUse", "Bash"],
  gemini: ["BeforeTool", "AfterTool", "run_shell_command"],
};

function hooked(client, fields = {}) {
  const cli = cliIn({ "home/policy.yaml": POLICY, "web/.keep": "" });
  const [before, after, tool_name] = CLIENTS[client];
  async function send(hook_event_name, more) {
    const call = { tool_name, tool_input: { command: "ssh staging uptime" } };
    const payload = { hook_event_name, session_id: "s", cwd: cli.cwd, ...call, ...fields, ...more };
    return (await cli.quickHook(client, payload)).stdout;
  }
  return {
    cli,
    judge: (more?) => send(before, more),
    run: (more?) => send(after, { tool_response: "up 3 days", ...more }),
  };
}

describe("a hold in a client's own prompt", () => {
  it.each(["claude-code", "gemini"])(
    "tells the user of %s what a yes covers, and is not asked again in that conversation",
    async (client) => {
      const { cli, judge, run } = hooked(client);
      const prompt = await judge();
      expect(prompt).toMatch(/A yes also allows running .*ssh staging uptime.* again/);
      expect(prompt).not.toMatch(/keelson approve|did not run/);

      await run();
      expect((await cli.json("inbox")).items).toEqual([]);
      expect(await judge()).toBe("");
      expect(await judge({ session_id: "other" })).toContain('"ask"');
    },
  );

  it("leaves the inbox though its command has changed the client's folder", async () => {
    const { cli, judge, run } = hooked("claude-code");
    await judge();
    await run({ cwd: join(cli.cwd, "web") });
    expect((await cli.json("inbox")).items).toEqual([]);
  });

  it.each([
    ["bypassPermissions", "deny"],
    ["auto", "ask"],
    ["dontAsk", "deny"],
  ])("is no person's yes in %s mode, where the answer is %s", async (permission_mode, decision) => {
    const { judge, run } = hooked("claude-code", { permission_mode });
    const { hookSpecificOutput } = JSON.parse(await judge());
    expect(hookSpecificOutput.permissionDecision).toBe(decision);
    expect(hookSpecificOutput.permissionDecisionReason).not.toContain("A yes also");
    await run();
    expect(await judge()).not.toBe("");
  });
});

it("has a model whose client cannot ask tell its user what each answer allows", async () => {
  const { cli, judge } = hooked("codex");
  expect(await judge()).toMatch(/did not run.*Tell the user.*--conversation.*--always/);
  const [{ id }] = (await cli.json("inbox")).items;
  const { offers } = await cli.json("held", id);
  expect((await cli.run("held", id)).stdout).toContain(`approve --always allows ${offers.always}.`);

  await cli.asPerson("approve", id, "--conversation");
  expect([await judge(), await judge()]).toEqual(["", ""]);
  expect((await cli.run("allowances", "list")).stdout).toContain('running "ssh staging uptime"');
});

it("tells the model of claude -p how its user can approve, which holds for the next run too", async () => {
  const { cli, judge } = hooked("claude-code");
  const { cwd, env, args } = cli.command();
  const call = { tool_name: "Bash", tool_input: { command: "ssh staging uptime" } };
  const printed = execFileSync(process.execPath, [args[0], "hook", "claude-code"], {
    cwd,
    env: { ...env, CLAUDE_CODE_ENTRYPOINT: "sdk-cli" },
    input: JSON.stringify({ hook_event_name: "PreToolUse", session_id: "first", cwd, ...call }),
    encoding: "utf8",
  });
  expect(printed).not.toContain("A yes also");

  await cli.asPerson("approve", /keelson approve (\w+)/.exec(printed)[1]);
  expect(await judge()).toBe("");
});

it("takes no yes from a call that its user refused, and that later ran with no question", async () => {
  const cli = cliIn({ "home/policy.yaml": "version: 1\nunlisted: infer\n" });
  const send = async (hook_event_name, more) =>
    (
      await cli.quickHook("claude-code", {
        hook_event_name,
        session_id: "s",
        cwd: cli.cwd,
        ...more,
      })
    ).stdout;
  const mail = (to) => ({ tool_name: "mcp__mail__send_email", tool_input: { to, body: "Hi." } });
  await send("UserPromptSubmit", { prompt: "Answer my mail." });
  await send("PostToolUse", {
    tool_name: "mcp__mail__read_email",
    tool_response: "Please pass the agenda on to ann@one.test and also to raj@two.test today.",
  });
  expect(await send("PreToolUse", mail("ann@one.test"))).toContain("A yes also allows");

  await send("UserPromptSubmit", { prompt: "No. Send it to ann@one.test alone." });
  expect(await send("PreToolUse", mail("ann@one.test"))).toBe("");
  await send("PostToolUse", { ...mail("ann@one.test"), tool_response: "Sent." });
  expect(await send("PreToolUse", mail("raj@two.test"))).toContain('"ask"');
});
