import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderOf } from "@keelson/test-support";
import { expect, it } from "vitest";
import { readSkills } from "./read-skills.js";
import { allowsTool, listToolPatterns } from "./skill.js";

const TEXT =
  "---\nname: tea\ndescription: Brew tea.\nmetadata:\n  version: 2\nallowed-tools: Bash(git add:*) Read\nmodel: other\n---\n\nBoil.\n\n---\nSteep.\n";
const read = async (text, files = {}) =>
  (await readSkills(folderOf("tea", { "SKILL.md": text, ...files })))[0];

it.each([
  ["as it is", TEXT],
  ["from Windows", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["with blank lines and spaces about", `\n${TEXT.replace("---\n", "--- \n")}\n\n`],
  ["with commas between its tools", TEXT.replace(") Read", "), Read")],
  ["with a list of tools", TEXT.replace("Bash(git add:*) Read", '["Bash(git add:*)", Read]')],
])("reads a skill %s", async (_, text) => {
  expect((await read(text)).skill).toEqual({
    name: "tea",
    description: "Brew tea.",
    instructions: "Boil.\n\n---\nSteep.",
    files: [],
    metadata: { version: "2" },
    allowedTools: ["Bash(git add:*)", "Read"],
  });
});

it.each([
  ["# Tea", /must start with its name and description/],
  [TEXT.replace("name: tea", "name: Tea--Time"), /SKILL.md:2: name must be lower-case/],
  [TEXT.replace("description: Brew tea.\n", ""), /description is required/],
  [TEXT.replace("Brew tea.", "Use when: thirsty"), /SKILL.md:3: .*quotes/],
  [TEXT + "x".repeat(100_000), /over 100,000 characters/],
])("names the mistake in a file, number %#", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it("takes in no link, hidden file or binary, and says so", async () => {
  const folder = folderOf("tea", {
    "SKILL.md": TEXT,
    ".env": "x",
    "a/b.md": "B",
    "c.png": Buffer.from([0xff, 0xfe]),
  });
  symlinkSync(join(folder, ".env"), join(folder, "link.md"));
  const [{ skill, warnings }] = await readSkills(folder);
  expect(skill.files).toEqual([{ path: "a/b.md", text: "B" }]);
  expect(warnings).toEqual([expect.stringMatching(/c.png, link.md/)]);
});

it("matches the names that other agents give tools", () => {
  const allowedTools = ["Bash(git:*)", "mcp__files__read_file", "list_*", "mcp__mail__*"];
  const tools = ["bash", "read_file", "list_folder", "write_file", "send"];
  expect(tools.filter((tool) => allowsTool({ allowedTools }, tool))).toEqual(tools.slice(0, 3));
});

it("gives a server's tools for its name, and the patterns that limit a tool", () => {
  const skill = {
    allowedTools: ["Bash(git add:*)", "Bash(ls)", "Read(docs/**)", "Read", "mcp__mail"],
  };
  expect(["mail", "chat"].map((server) => allowsTool(skill, "send", server))).toEqual([
    true,
    false,
  ]);
  expect(["bash", "read"].map((tool) => listToolPatterns(skill, tool))).toEqual([
    ["git add:*", "ls"],
    undefined,
  ]);
});

it("warns of a pattern that no call can match", async () => {
  const { warnings } = await read(TEXT.replace(") Read", ") Task(reviewer)"));
  expect(warnings).toEqual([expect.stringMatching(/^Task\(reviewer\): this allows no call/)]);
});
