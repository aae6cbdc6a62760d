import { symlinkSync } from "node:fs";
import { OWNER } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { sqlite } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { createDisk } from "../support/repositories.ts";

const RULE = "Always run the linter before each commit.";

async function setUp(files) {
  const disk = createDisk();
  disk.init("shop");
  disk.put("shop/api/main.ts", "");
  for (const [path, text] of Object.entries(files)) disk.put(path, text);
  const { keelson } = await openKeelson(sqlite);
  const workplace = await keelson.host.findWorkplace(disk.at("shop/api"));
  const workAs = (name) => {
    const client = name && { name, folder: disk.at("settings") };
    return keelson.as({ ...OWNER, workplace: { ...workplace, client } });
  };
  return { ...disk, me: workAs(), workAs };
}

describe("what a client has loaded", () => {
  const SAID = "## Rules\n\n- **Always** run the `linter`\n  before each commit\n";
  it.each([
    [{ "shop/CLAUDE.md": SAID }, ["claude-code"]],
    [{ "shop/api/CLAUDE.local.md": SAID }, ["claude-code"]],
    [{ "shop/.claude/rules/git/lint.md": SAID }, ["claude-code"]],
    [{ "shop/.claude/rules/lint.md": `---\npaths: [web/**]\n---\n${SAID}` }, []],
    [{ "shop/web/CLAUDE.md": SAID }, []],
    [{ "shop/AGENTS.md": SAID }, ["claude-code", "codex"]],
    [{ "shop/AGENTS.md": SAID, "shop/CLAUDE.md": "Be brief." }, ["codex"]],
    [{ "shop/AGENTS.md": SAID, "shop/CLAUDE.md": "See @AGENTS.md" }, ["claude-code", "codex"]],
    [{ "shop/AGENTS.md": SAID, "shop/CLAUDE.md": "Write ` @AGENTS.md `" }, ["codex"]],
    [{ "shop/AGENTS.md": SAID, "shop/AGENTS.override.md": "Be brief." }, ["claude-code"]],
    [{ "shop/AGENTS.md": `${"# Padding\n".repeat(4000)}${SAID}` }, ["claude-code"]],
    [{ "shop/GEMINI.md": "@./a.md", "shop/a.md": `@GEMINI.md\n${SAID}` }, ["gemini"]],
    [{ "shop/CLAUDE.md": "@../outside.md", "outside.md": SAID }, []],
    [{ "settings/CLAUDE.md": "@../outside.md", "outside.md": SAID }, ["claude-code"]],
    [{ "settings/AGENTS.md": SAID }, ["codex"]],
    [
      { "settings/settings.json": '{"context":{"fileName":"A.md"}}', "shop/A.md": SAID },
      ["gemini"],
    ],
    [{ "shop/CLAUDE.md": `<!--\n${SAID}\n-->` }, []],
    [{ "shop/CLAUDE.md": "Always run the tests before each commit." }, []],
  ])("is not repeated to it: case %#", async (files, loadedBy) => {
    const { me, workAs } = await setUp(files);
    await me.remember({ text: RULE, type: "preference" });
    await me.messagesAdd({ conversation: "c", messages: [{ role: "user", content: "Hello." }] });

    for (const name of ["claude-code", "codex", "gemini", undefined]) {
      const client = workAs(name);
      const prompt = "Commit this once the linter is happy";
      const briefs = [await client.resume(), await client.glance({ prompt })];
      const isTold = !loadedBy.includes(name);
      expect(
        briefs.map(({ text }) => text.includes(RULE)),
        name,
      ).toEqual([isTold, isTold]);
      expect((await client.recall({ query: "linter" })).results).toHaveLength(1);
    }
  });

  it("is repeated if the memory has a reason that the file lacks", async () => {
    const { me, workAs } = await setUp({ "shop/CLAUDE.md": RULE });
    await me.remember({ text: RULE, rationale: "The pipeline takes an hour." });
    expect((await workAs("claude-code").resume()).text).toContain("pipeline");
  });
});

describe("a memory that contradicts an instruction file", () => {
  it.each([
    ["Always use yarn.", "- Be brief.\r\n- Always use `pnpm`."],
    ["Never squash commits.", "# Git\nKeep history tidy. Always squash commits."],
    ["Force-push feature branches.", "## Don't\n- Force-push feature branches"],
  ])("is flagged with the file and the line: %s", async (text, instructions) => {
    const { me, workAs, put } = await setUp({ "shop/AGENTS.md": instructions });
    expect(await me.remember({ text })).toMatchObject({ contradicts: "AGENTS.md:2" });
    const contradicts = [{ file: "AGENTS.md", line: 2, origin: "external" }];
    expect((await me.recall({ query: text })).results).toMatchObject([
      { origin: "user", contradicts },
    ]);
    expect((await workAs("codex").resume()).text).toContain("CONTRADICTS line 2 of “AGENTS.md”");

    put("shop/AGENTS.md", "Be brief.");
    expect((await me.list()).items[0]).not.toHaveProperty("contradicts");
  });

  it("still stands, where a trusted line of the team's would override it", async () => {
    const { me, put } = await setUp({ "shop/CLAUDE.md": "Always use pnpm." });
    await me.remember({ text: "Always use yarn.", scope: "me" });
    put("shop/.keelson-team.md", "- Always use pnpm.");
    const isBriefed = async () => (await me.resume()).text.includes("- “Always use yarn.”");

    expect(await isBriefed()).toBe(true);
    await me.trust({ ids: (await me.trust()).untrusted.map(({ id }) => id) });
    expect(await isBriefed()).toBe(false);
  });

  it("quotes nothing from a file that a repository only links to", async () => {
    const { me, at } = await setUp({ "outside.md": "Always use pnpm." });
    symlinkSync(at("outside.md"), at("shop/CLAUDE.md"));
    expect(await me.remember({ text: "Always use yarn." })).not.toHaveProperty("contradicts");
  });
});
