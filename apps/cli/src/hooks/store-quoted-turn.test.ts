import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("lets Claude Code's model quote the prompt of the turn that it is in", async () => {
  const text = "Les factures partent le lundi.";
  const cli = cliIn({
    "home/policy.yaml": "version: 1\nextends: coding\n",
    "claude.jsonl": [{ type: "user", uuid: "1", sessionId: "s1", message: { content: text } }],
  });
  const { client } = await cli.mcp();
  const call = { name: "memory_commit", arguments: { text, quote: text } };
  expect((await client.callTool(call)).content[0].text).toContain("none of the user's stored");

  const { code } = await cli.hook("claude-code", {
    hook_event_name: "PreToolUse",
    session_id: "s1",
    cwd: cli.cwd,
    transcript_path: "claude.jsonl",
    tool_name: "mcp__keelson__memory_commit",
    tool_input: call.arguments,
  });
  expect(code).toBe(0);
  expect((await client.callTool(call)).structuredContent).toMatchObject({ outcome: "committed" });
});
