import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { formatCommandLine } from "./launcher.js";

const toLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const toRollout = (id, message) =>
  toLines(
    { type: "session_meta", payload: { id, cwd: "/gone/shop" } },
    { type: "event_msg", payload: { type: "user_message", message } },
  );

const ROLLOUTS = {
  "user/.codex/sessions/2026/05/01/rollout-a.jsonl": toRollout("a", "Use the wren queue."),
  "user/.codex/archived_sessions/rollout-b.jsonl": toRollout("b", "Retry twice."),
};

const countMessages = async (cli) =>
  (await cli.json("list", "--kind", "message", "--project", "shop")).items.length;

const hasScript = /util-linux/.test(`${spawnSync("script", ["--version"]).stdout}`);

describe("install's offer to import past sessions", () => {
  it("prints the commands where it cannot ask, and imports only with --import", async () => {
    const cli = cliIn(ROLLOUTS);
    const { stdout } = await cli.run("install", "codex");
    expect(stdout).toContain("Codex has 2 past sessions here.");
    expect(stdout).toContain(`keelson import ${join(cli.cwd, "user/.codex/archived_sessions")}`);
    expect((await cli.run("install", "codex", "--no-import")).stdout).not.toContain("past session");
    await cli.run("install", "codex", "--import", "--dry-run");
    expect(await countMessages(cli)).toBe(0);

    const { sessions } = await cli.json("install", "codex", "--import");
    expect(sessions).toMatchObject(Array(2).fill({ found: 1, counts: { projects: ["shop"] } }));
    expect(await countMessages(cli)).toBe(2);
  });

  it("does not fail the install, and counts no subagent", async () => {
    const cli = cliIn({
      "user/.claude/projects/-shop/a.jsonl": "Not JSON.\n",
      "user/.claude/projects/-shop/a/subagents/agent-1.jsonl": "",
    });
    expect((await cli.json("install", "claude-code")).sessions).toMatchObject([{ found: 1 }]);
    const { code, stdout } = await cli.run("install", "claude-code", "--import");

    expect(code).toBe(0);
    expect(stdout).toMatch(
      /is set up.*did not finish: .*a\.jsonl:1.*To try again: keelson import/s,
    );
    expect(existsSync(join(cli.cwd, "user/.claude/settings.json"))).toBe(true);
  });

  it.skipIf(!hasScript).each([
    ["y", 2],
    ["n", 0],
  ])("asks at a terminal, and takes %s for an answer", async (answer, stored) => {
    const cli = cliIn(ROLLOUTS);
    const { command, args, cwd, env } = cli.command("install", "codex");
    const words = ["-qec", formatCommandLine([command, ...args]), "/dev/null"];
    const terminal = spawn("script", words, { cwd, env: { ...env, PATH: process.env.PATH } });
    let shown = "";
    terminal.stdout.on("data", (text) => {
      shown += text;
      if (shown.endsWith("[y/N] "))
        terminal.stdin.write(shown.includes("2 past sessions") ? `${answer}\n` : "y\n");
    });

    expect(await once(terminal, "exit")).toEqual([0, null]);
    expect(await countMessages(cli)).toBe(stored);
  });
});
