import { dirname } from "node:path";
import { openMemory } from "@keelson/memory";
import { foundIn } from "@keelson/test-support";
import { expect, it } from "vitest";
import { sqlite } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";

it("leaves no byte of what embedded memory deleted, in a file that the whole runtime opens", async () => {
  const place = await sqlite.place();
  const memory = await openMemory(place);
  const [{ id }] = await memory.add("The word is quokka.");
  await memory.add("Wombats stay.");
  await memory.update(id, "The word is quoll.");
  await memory.delete(id);
  await memory.close();

  expect(await foundIn(dirname(place), ["quokka", "quoll", "wombat"])).toEqual(["wombat"]);
  const { keelson } = await openKeelson({ open: () => sqlite.connect(place) });
  expect(await textsOf(keelson, "wombats")).toEqual(["Wombats stay."]);
  expect((await keelson.verify()).ok).toBe(true);
});
