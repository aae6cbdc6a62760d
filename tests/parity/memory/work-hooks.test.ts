import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { toLines, writeClaudeSession, writeCodexSession } from "../support/client-sessions.ts";

function openRepository(files = {}) {
  const cli = cliIn({
    "home/policy.yaml": "version: 1\nextends: coding\n",
    ".gitignore": "home\nuser\n",
    ...files,
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Kit", "-c", "user.email=kit@shop.test", ...args], {
      cwd: cli.cwd,
    });
  git("init", "-q", "-b", "feat/coupons");
  const openSession =
    (client, session_id, common = {}, ...flags) =>
    async (hook_event_name, more) => {
      const payload = { hook_event_name, session_id, cwd: cli.cwd, ...common, ...more };
      const { code, stdout, stderr } = await cli.quickHook(client, payload, ...flags);
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      return stdout;
    };
  const recall = async (query) => (await cli.json("recall", query)).results;
  return { cli, git, openSession, recall };
}

const PROMPT = { prompt: "Add coupons to the cart." };
const BUILD = { command: "npm run build" };
const CLAUDES = ["UserPromptSubmit", "PostToolUse", "Stop"];
const PATCH = "*** Begin Patch\n*** Update File: src/cart.ts\n*** End Patch";

describe("a conversation's record", () => {
  it.each([
    [
      "claude-code",
      CLAUDES,
      ["Edit", { file_path: "src/cart.ts" }],
      "Bash",
      { hook_event_name: "PostToolUseFailure", error: "Exit code 1" },
    ],
    [
      "codex",
      CLAUDES,
      ["apply_patch", { command: PATCH }],
      "Bash",
      { tool_use_id: "failed", transcript_path: "rollout.jsonl" },
    ],
    [
      "gemini",
      ["BeforeAgent", "AfterTool", "AfterAgent"],
      ["replace", { file_path: "src/cart.ts" }],
      "run_shell_command",
      { tool_response: { llmContent: "Output: no\nExit Code: 1" } },
    ],
    [
      "cursor",
      ["beforeSubmitPrompt", "postToolUse", "afterAgentResponse"],
      ["Write", { file_path: "src/cart.ts" }],
      "Shell",
      { tool_response: '{"exitCode":1,"stdout":"no"}' },
    ],
    [
      "vscode",
      CLAUDES,
      ["replace_string_in_file", { filePath: "src/cart.ts" }],
      "run_in_terminal",
      { tool_response: "no\nCommand exited with code 1" },
    ],
  ])(
    "is kept by the hooks of %s",
    async (client, [prompt, after, stop], [tool_name, tool_input], shell, failure) => {
      const item = { type: "CommandExecution", id: "failed", exit_code: 1 };
      const { openSession, recall } = openRepository({
        "rollout.jsonl": JSON.stringify({ payload: { item } }),
      });
      const send = openSession(client, "s1", client === "cursor" ? { cursor_version: "3" } : {});
      await send(prompt, PROMPT);
      await send(after, { tool_name: shell, tool_input: BUILD, tool_response: "no", ...failure });
      await send(after, { tool_name, tool_input, tool_response: "Done." });
      await send(after, { tool_name: shell, tool_input: BUILD, tool_response: "built" });
      await send(stop);

      const [{ text }] = await recall("which command fixed the build?");
      expect(text).toContain("on branch feat/coupons");
      expect(text).toContain(
        "“npm run build” failed, then it passed after changes to src/cart.ts.",
      );
      expect(text).toContain("Asked: “Add coupons to the cart.” (origin user)");
    },
  );

  it.each([
    ["claude-code", writeClaudeSession],
    ["codex", writeCodexSession],
  ])(
    "is read from the transcript of %s under --memory-only, which stores no file's text or other output",
    async (client, write) => {
      const { cli, openSession, recall } = openRepository();
      const steps = [
        { command: "cat notes.txt", output: "quokka" },
        { command: "npm run build", output: "quokka\nerror: no cart", code: 1 },
        { file: "src/cart.ts", content: "quokka" },
        { command: "npm run build", output: "quokka" },
      ];
      const commit = {
        command: "git commit -am Coupons",
        output: "[feat/coupons 1a2b3c4] Coupons\n quokka",
      };
      const turns = [
        { ...PROMPT, steps },
        { prompt: "Commit.", steps: [commit] },
      ];
      const transcript_path = join(cli.cwd, "session.jsonl");
      const send = openSession(client, "s1", { transcript_path }, "--memory-only");
      for (const count of [1, 2]) {
        const { lines } = write(
          { id: "s1", cwd: cli.cwd, branch: "feat/coupons" },
          turns.slice(0, count),
        );
        writeFileSync(transcript_path, toLines(lines));
        await send("Stop");
      }

      const [{ text }] = await recall("which command fixed the build?");
      expect(text).toMatch(/error: no cart.*then it passed after changes to src\/cart.ts\./);
      expect(text).toContain("Commits: 1a2b3c4 “Coupons” on feat/coupons.");
      expect(text).toContain("Asked: “Add coupons to the cart.” (origin user)");
      await cli.json("export", "all.jsonl");
      const stored = readFileSync(join(cli.cwd, "all.jsonl"), "utf8");
      expect(stored).toContain("no cart");
      expect(stored).not.toMatch(/quokka|notes\.txt/);
    },
  );

  it("reaches the next conversation though no hook ended it, and is that one's last session", async () => {
    const { cli, openSession } = openRepository({ "src/old.ts": "" });
    const first = openSession("claude-code", "s1");
    await first("UserPromptSubmit", PROMPT);
    const removal = {
      tool_name: "Bash",
      tool_use_id: "1",
      tool_input: { command: "rm old.ts" },
      cwd: join(cli.cwd, "src"),
    };
    await first("PreToolUse", removal);
    await first("PostToolUse", { ...removal, tool_response: { stdout: "" } });

    const second = openSession("claude-code", "s2");
    expect(await second("SessionStart")).toMatch(
      /on branch feat\/coupons.*Files changed: src\/old.ts \(deleted\)/,
    );
    await second("UserPromptSubmit", { prompt: "Now the mails." });
    await second("PostToolUse", {
      tool_name: "Edit",
      tool_input: { file_path: "mail.ts" },
      tool_response: "Done.",
    });
    const query = "which files did the last session touch?";
    await second("PreToolUse", { tool_name: "mcp__keelson__recall", tool_input: { query } });
    const { client } = await cli.mcp();
    const { results } = (await client.callTool({ name: "recall", arguments: { query } }))
      .structuredContent;
    expect(results.filter(({ kind }) => kind === "work")).toMatchObject([{ conversation: "s1" }]);
  });
});

describe("a memory about a file", () => {
  it("is marked wherever it is shown once the file is deleted or renamed, and no longer once it is back", async () => {
    const files = {
      "src/tax.ts": "export const tax = 25;\n",
      "src/lib/rates.ts": "rates",
      "src/cart.ts": "cart",
    };
    const { cli, git, recall } = openRepository(files);
    git("add", ".");
    git("commit", "-qm", "Start");
    writeFileSync(join(cli.cwd, "draft.md"), "");
    const text =
      "Pricing is in src/tax.ts, rates.ts, cart.ts and draft.md, on Node.js. Never add src/price.ts.";
    await cli.json("remember", text);
    const readMarks = async () => (await recall("pricing"))[0].goneFiles;
    expect(await readMarks()).toBeUndefined();

    git("mv", "src/tax.ts", "src/vat.ts");
    git("commit", "-qm", "Rename");
    for (const path of ["src/lib/rates.ts", "draft.md"]) rmSync(join(cli.cwd, path));
    const renamed = { path: "src/tax.ts", renamedTo: "src/vat.ts" };
    expect(await readMarks()).toEqual([renamed, { path: "rates.ts" }, { path: "draft.md" }]);
    for (const args of [
      ["recall", "pricing"],
      ["resume"],
      ["context", "pricing"],
      ["list"],
      ["ask", "where is pricing?"],
    ])
      expect((await cli.run(...args)).stdout, args[0]).toMatch(
        /src\/tax.ts\W* no longer exists: it was renamed to \W*src\/vat.ts/,
      );

    git("checkout", "--", "src/lib/rates.ts");
    writeFileSync(join(cli.cwd, "draft.md"), "");
    expect(await readMarks()).toEqual([renamed]);
  });
});
