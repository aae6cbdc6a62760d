import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, runNode } from "@keelson/test-support";
import { expect, it } from "vitest";

const MIB = 1024 * 1024;
const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);

function piped(cli, input, ...words) {
  const { args, cwd, env } = cli.command(...words);
  return runNode(args, { cwd, env, input });
}

it("reads a configuration of 4 MiB, and refuses one byte more", async () => {
  const cli = cliIn({ "home/config.yaml": "#".repeat(4 * MIB) });
  expect(await cli.run("tools", "list")).toMatchObject({ code: 0 });

  writeFileSync(join(cli.cwd, "home/config.yaml"), "#".repeat(4 * MIB + 1));
  expect(await cli.run("tools", "list")).toMatchObject({
    stderr: expect.stringMatching(/^keelson: .*config\.yaml may be at most 4 MiB\..*\n$/),
  });
});

it.each([
  { words: ["hook", "claude-code"], mib: 64, code: 2 },
  { words: ["edge", "emit", "a.b", "-", "--app", "app"], mib: 8, code: 65 },
  { words: ["mcp"], mib: 10, code: 65 },
])("refuses over $mib MiB on the stdin of $words.0", async ({ words, mib, code }) => {
  expect(await piped(cliIn(), " ".repeat(mib * MIB + 1), ...words)).toMatchObject({
    code,
    stdout: "",
    stderr: expect.stringContaining(`may be at most ${mib} MiB.`),
  });
});

it("names the limit for a hook's call that nests deeper than the stack", async () => {
  const payload = `{"hook_event_name":"PreToolUse","tool_name":"a","tool_input":${nested(100_000)}}`;
  expect(await piped(cliIn(), payload, "hook", "claude-code")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("may nest at most 64 deep"),
  });
});

it.each([
  ["deep.jsonl", `{"a":${nested(1000)}}\n`],
  ["deep.json", `[{"a":${nested(1000)}}]`],
])("refuses to import %s, which nests over 1,000 deep", async (name, text) => {
  expect(await cliIn({ [name]: text }).run("import", name)).toMatchObject({
    code: 64,
    stderr: `keelson: ${name}:1: the JSON may nest at most 1,000 deep. Flatten it.\n`,
  });
});
