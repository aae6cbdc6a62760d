import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

const skill = (body) => `---\nname: tea\ndescription: Brew tea.\n---\n${body}\n`;

it("shows a revision's diff, says what it lacks, and takes no approval from a shell", async () => {
  const cli = cliIn({ "old/tea/SKILL.md": skill("Boil."), "new/tea/SKILL.md": skill("Steep.") });
  await cli.json("skill", "install", "old/tea");
  const { code, stdout } = await cli.run("promotion", "revise", "skill", "new/tea");
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/│ -Boil\.\n {2}│ \+Steep\..*missing: It has no measurement/s),
  ]);

  const [, id, hash] = /promotion measure (\S+) --hash (\S+)/.exec(stdout);
  const figures = ["--metric", "cups", "--before", "1", "--after", "2", "--samples", "9"];
  await cli.json("promotion", "measure", id, "--hash", hash, ...figures);
  expect((await cli.run("promotion", "advance")).stdout).toContain("shadow");
  expect((await cli.run("promotion", "show", id)).stdout).toContain("not enough evidence: no run");
  expect((await cli.run("status")).stdout).toMatch(
    /Anatomy.*skill at shadow.*Readiness.*Findings.*placeholder/s,
  );

  expect((await cli.run("promotion", "approve", id)).stderr).toContain("needs a person");
  await cli.json("promotion", "decline", id);
  expect((await cli.run("promotion", "list", "--all")).stdout).toContain("declined");
});
