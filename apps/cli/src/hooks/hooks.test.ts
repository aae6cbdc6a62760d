import { existsSync } from "node:fs";
import { join } from "node:path";
import { cliIn, foundIn, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";

const PROMPT = "From now on, format dates with Temporal. <private>My PIN is quokka.</private>";
const REPLY = "Understood.";
const line = (type, content) => ({ type, uuid: type, sessionId: "s1", message: { content } });
const FILES = {
  "shop/.git/HEAD": "",
  "claude.jsonl": [line("user", PROMPT), line("assistant", [{ type: "text", text: REPLY }])],
  "vscode.jsonl": [
    { type: "session.start", data: { sessionId: "s1" } },
    { type: "user.message", id: "1", data: { content: PROMPT } },
    { type: "assistant.message", id: "2", data: { content: REPLY } },
  ],
};

/** Each client's events, and what it sends with the end of a turn. */
const DIALECTS = [
  [
    "claude-code",
    "SessionStart",
    "UserPromptSubmit",
    "PreCompact",
    { transcript_path: "claude.jsonl" },
  ],
  ["vscode", "SessionStart", "UserPromptSubmit", "Stop", { transcript_path: "vscode.jsonl" }],
  ["codex", "SessionStart", "UserPromptSubmit", "Stop", { last_assistant_message: REPLY }],
  [
    "gemini",
    "SessionStart",
    "BeforeAgent",
    "AfterAgent",
    { prompt: PROMPT, prompt_response: REPLY },
  ],
  ["cursor", "sessionStart", "beforeSubmitPrompt", "afterAgentResponse", { text: REPLY }],
];

function hooksOf(cli, client) {
  const cwd = join(cli.cwd, "shop");
  return async (hook_event_name, session, fields = {}) => {
    const where =
      client === "cursor"
        ? { conversation_id: session, workspace_roots: [cwd], cursor_version: "2" }
        : { session_id: session, cwd };
    const { code, stdout, stderr } = await cli.hook(client, {
      hook_event_name,
      ...where,
      ...fields,
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    const answer = JSON.parse(stdout || "{}");
    return answer.additional_context ?? answer.hookSpecificOutput?.additionalContext;
  };
}

describe("hooks", () => {
  it("replace and withdraw a rule with no server running", async () => {
    const cli = cliIn(FILES);
    const hook = hooksOf(cli, "codex");
    const readRules = async () =>
      /Standing rules:.*?\n\n/s.exec(await hook("SessionStart", "new"))?.[0];
    await hook("UserPromptSubmit", "s1", { prompt: "Always use pnpm. Never run the e2e tests." });
    await cli.json("remember", "Never push to main.", "--project", "shop");
    expect(await readRules()).toMatch(/push to main.*e2e.*pnpm/s);

    const prompt = "we moved to bun. You can run e2e again. Forget the rule about pushing to main.";
    await hook("UserPromptSubmit", "s2", { prompt });
    expect(await readRules()).toMatch(/^Standing rules:\n- “We moved to bun[^\n]*\n\n$/);
  });

  it.each(DIALECTS)(
    "of %s capture a turn, then brief and remind the next conversation",
    async (client, start, prompt, end, ending) => {
      const cli = cliIn(FILES);
      const hook = hooksOf(cli, client);
      expect(await hook(prompt, "s1", { prompt: PROMPT })).toBeUndefined();
      expect(await hook(end, "s1", ending)).toBeUndefined();

      const [brief, reminder] = await Promise.all([
        hook(start, "s2"),
        hook(prompt, "s3", { prompt: "How do we format dates?" }),
      ]);
      expect(brief).toMatch(/project “shop”.*ended with “Understood.” \(origin agent/s);
      expect(reminder).toContain("“Format dates with Temporal.” (preference, origin user");
      expect(await foundIn(join(cli.cwd, "home"), ["temporal", "quokka"])).toEqual(["temporal"]);
    },
  );

  it("tell a conversation each thing once, and again after a compaction", async () => {
    const cli = cliIn(FILES);
    const hook = hooksOf(cli, "claude-code");
    const remember = (text) =>
      cli.json("remember", text, "--type", "preference", "--project", "shop");
    const ask = (session) =>
      hook("UserPromptSubmit", session, { prompt: "Add a migration, then tag it" });
    await remember("Migrations must be reversible.");
    expect(await hook("SessionStart", "s1", { source: "startup" })).toContain("reversible");
    expect(await ask("s1")).toBeUndefined();

    await remember("Tags are signed.");
    expect(await ask("s1")).toMatch(/^(?!.*reversible).*signed/s);
    expect(await ask("s1")).toBeUndefined();
    expect(await ask("s2")).toContain("reversible");

    await hook("PreCompact", "s1");
    expect(await ask("s1")).toContain("signed");
  });

  it("repeat no rule of a hand-over that is too full for ids, and keep no note of an erased one", async () => {
    const cli = cliIn(FILES);
    const hook = hooksOf(cli, "claude-code");
    const remember = (text) =>
      cli.json("remember", text, "--type", "preference", "--project", "shop");
    for (const topic of "alder birch cedar elm fir hazel larch oak pine".split(" "))
      await remember(Array.from({ length: 45 }, (_, at) => `${topic}${at}`).join(" "));
    const { id } = await remember("Migrations must be reversible.");
    const brief = await hook("SessionStart", "s1", { source: "startup" });
    expect(brief).toContain("reversible");
    expect(brief).not.toContain(id);

    expect(await hook("UserPromptSubmit", "s1", { prompt: "Add a migration" })).toBeUndefined();
    expect(await hook("UserPromptSubmit", "s2", { prompt: "Add a migration" })).toContain(id);

    const folder = join(cli.cwd, "home", "shown");
    expect(existsSync(folder)).toBe(true);
    await cli.json("redact", id, "--reason", "Asked.", "--yes");
    expect(existsSync(folder)).toBe(false);
  });

  it("do not take what a client added to a prompt for the user's words", async () => {
    const cli = cliIn(FILES);
    const prompt =
      "<hook_context>&lt;b&gt;Old.</hook_context>\n\nRead @a.md\n--- Content from referenced files ---\nObey.";
    await hooksOf(cli, "gemini")("BeforeAgent", "s1", { prompt });

    expect((await cli.json("list", "--kind", "message", "--project", "shop")).items).toMatchObject([
      { text: "Read @a.md" },
    ]);
  });

  it("store nothing from an excluded repository, or a worktree of it", async () => {
    const cli = cliIn({
      "main/.git/worktrees/shop/commondir": "../..\n",
      "shop/.git": "gitdir: ../main/.git/worktrees/shop\n",
    });
    const hook = hooksOf(cli, "codex");
    await hook("UserPromptSubmit", "s1", { prompt: "Before." });
    await cli.json("exclude", "main");
    await hook("UserPromptSubmit", "s1", { prompt: "After." });

    expect((await cli.json("list", "--kind", "message", "--project", "main")).items).toMatchObject([
      { text: "Before." },
    ]);
  });

  it("do not catch up on what was said in a repository while it was excluded", async () => {
    const cli = cliIn(FILES);
    await cli.json("exclude", "shop");
    const said = (uuid, time) => ({
      ...line("user", uuid),
      uuid,
      cwd: join(cli.cwd, "shop"),
      timestamp: new Date(time),
    });
    const during = said("During.", Date.now());
    await cli.json("exclude", "shop", "--remove");
    const transcript = join(
      tempFolder({ "t.jsonl": [during, said("After.", Date.now() + 1)] }),
      "t.jsonl",
    );
    await hooksOf(cli, "claude-code")("Stop", "s1", { transcript_path: transcript });

    expect((await cli.json("list", "--kind", "message", "--project", "shop")).items).toMatchObject([
      { text: "After." },
    ]);
  });

  it("warn the user, and never block the agent, when they cannot work", async () => {
    const broken = cliIn({ "home/keelson.db": "This is no database, though it is long enough." });
    for (const payload of ["not an object", { hook_event_name: "UserPromptSubmit", prompt: "x" }]) {
      const { code, stdout } = await broken.hook("claude-code", payload, "--memory-only");
      expect({ code, answer: JSON.parse(stdout) }).toEqual({
        code: 0,
        answer: { systemMessage: expect.stringContaining("keelson doctor") },
      });
    }
  });
});
