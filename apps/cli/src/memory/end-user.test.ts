import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("acts for the end user whom --end-user names", async () => {
  const cli = cliIn({});
  await cli.json("remember", "Wants an aisle seat.", "--end-user", "ana");
  const count = async (...flags) => (await cli.json("recall", "seat", ...flags)).results.length;

  expect([
    await count("--end-user", "ana"),
    await count("--end-user", "ben"),
    await count(),
  ]).toEqual([1, 0, 0]);
  expect((await cli.run("profile", "--end-user", "ana")).stdout).toContain(
    "│ Wants an aisle seat.",
  );
  expect((await cli.run("profile")).stderr).toContain("Name them with --end-user");
  expect((await cli.run("recall", "seat", "--end-user", "")).stderr).toContain("--end-user must");
});
