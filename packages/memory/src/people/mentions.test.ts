import { OWNER } from "@keelson/core-contracts";
import { expect, it } from "vitest";
import { loadDirectory } from "./directory.js";
import { findMentions } from "./mentions.js";

it("stops at ten people, however many ways lead through those who are all each other's friends", async () => {
  const names = ["Ana", "Ben", "Kit", "Lou"];
  const people = names.map((id) => ({
    id,
    trust: "trusted-user",
    projects: "all",
    identities: [id],
    names: [id],
    relationships: names
      .filter((to) => to !== id)
      .map((to) => ({ relation: "friend", to, sensitivity: "internal" })),
  }));
  const directory = await loadDirectory({ people: async () => people, caller: OWNER });

  expect(findMentions(directory, OWNER, `Ana${"'s friend".repeat(100)}`)).toHaveLength(10);
});
