import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readSkills } from "./read-skills.js";

function reader() {
  const file = join(tempFolder(), "SKILL.md");
  return async (text) => {
    writeFileSync(file, text);
    return (await readSkills(file))[0].skill;
  };
}
const pieces = (...among) =>
  fc.array(fc.oneof(fc.constantFrom(...among), fc.string({ unit: "grapheme", maxLength: 4 })));

it("reads back a skill's fields and instructions, however its lines end", () => {
  const read = reader();
  const tools = fc.array(fc.stringMatching(/^[\w*]{1,8}(\([a-z ,:*]{0,8}\))?$/), { minLength: 1 });
  const description = fc.string({ minLength: 1 }).filter((text) => text.trim() !== "");
  return fc.assert(
    fc.asyncProperty(
      description,
      tools,
      fc.constantFrom(" ", ", ", ","),
      pieces("---", "name: other", ""),
      fc.constantFrom("\n", "\r\n", "\r"),
      async (description, allowedTools, gap, body, end) => {
        const fields = { name: "a-skill", description, "allowed-tools": allowedTools.join(gap) };
        const head = Object.entries(fields).map(
          ([name, value]) => `${name}: ${JSON.stringify(value)}`,
        );
        expect(await read(["---", ...head, "---", ...body].join(end))).toMatchObject({
          name: "a-skill",
          description: description.trim(),
          allowedTools,
          instructions: body.join("\n").trim(),
        });
      },
    ),
  );
});

it("refuses any other text as invalid, and names the file", () => {
  const read = reader();
  const parts = pieces(
    "---\n",
    "name: a\n",
    "description: b\n",
    "metadata:",
    "allowed-tools:",
    " &a ",
    " *a",
    "[",
    "]",
    "\n",
    "  ",
  );
  return fc.assert(
    fc.asyncProperty(parts, async (text) => {
      const found = await read(`---\n${text.join("")}\n---`).catch((error) => error);
      expect(found).toMatchObject(
        found instanceof Error
          ? { code: "invalid_input", message: expect.stringContaining("SKILL.md") }
          : { name: expect.any(String) },
      );
    }),
  );
});
