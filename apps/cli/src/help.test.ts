import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("names every command on a screen of 80 by 24", async () => {
  const cli = cliIn();
  const { stdout } = await cli.run("--help");
  const lines = stdout.trimEnd().split("\n");
  const { commands } = await cli.json("help", "--all");

  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
  expect(stdout.split(/[\s,]+/)).toEqual(
    expect.arrayContaining(commands.map(({ name }) => name.split(" ")[0])),
  );
});

it.each([
  [["search", "x"], "Try: keelson recall"],
  [["run", "list"], "Did you mean: keelson runs list"],
  [["export", "-"], "Name a file"],
])("says what was meant by %j", async (args, advice) => {
  expect(await cliIn().run(...args)).toMatchObject({
    code: 64,
    stderr: expect.stringContaining(advice),
  });
});
