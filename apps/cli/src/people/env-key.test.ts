import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("lets no agent accept its memory or make itself a key, with its own key set and no terminal", async () => {
  const owner = cliIn();
  const KEELSON_HOME = join(owner.cwd, "home");
  const withKey = async (profile) =>
    cliIn(
      {},
      {
        KEELSON_HOME,
        KEELSON_KEY: (await owner.json("key", "create", profile, "--profile", profile)).key,
      },
    );
  const [agent, reviewer] = [await withKey("agent"), await withKey("reviewer")];
  const { id } = await owner.json("remember", "Ferns like shade.", "--origin", "agent");

  for (const args of [
    ["accept", id],
    ["key", "create", "me", "--profile", "owner"],
  ])
    expect((await agent.run(...args)).code).not.toBe(0);
  expect((await owner.json("key", "list")).keys).toHaveLength(2);
  expect((await owner.json("recall", "ferns")).results).toMatchObject([{ origin: "agent" }]);

  await reviewer.json("accept", id);
  expect((await owner.json("recall", "ferns")).results).toMatchObject([{ origin: "reviewed" }]);
});
