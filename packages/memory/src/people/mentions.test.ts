import { OWNER } from "@keelson/core-contracts";
import { expect, it } from "vitest";
import { directoryFor } from "./directory.js";
import { mentionsIn } from "./mentions.js";

it("stops at ten people, however many ways lead through those who are all each other's friends", async () => {
  const names = ["Ana", "Ben", "Kit", "Lou"];
  const people = names.map((id) => ({
    id,
    identities: [id],
    names: [id],
    relationships: names
      .filter((to) => to !== id)
      .map((to) => ({ relation: "friend", to, sensitivity: "internal" })),
  }));
  const directory = await directoryFor({ people: async () => people, caller: OWNER });

  expect(mentionsIn(directory, OWNER, `Ana${"'s friend".repeat(100)}`)).toHaveLength(10);
});
