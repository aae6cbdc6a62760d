import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { expect, it, onTestFinished } from "vitest";
import { openEntityGraph } from "./open-entity-graph.js";

async function open() {
  const graph = await openEntityGraph(join(tempFolder(), "test.db"));
  onTestFinished(() => graph.close());
  return graph;
}

it("makes keys, checks its input and takes access away with no runtime", async () => {
  const graph = await open();
  const { key } = await graph.keyCreate({ name: "bot" });
  const caller = await graph.authenticate({ channel: "api", key });
  await graph.entityDemote({ entity: "bot" });

  expect([caller.trust, (await graph.refresh(caller)).trust]).toEqual(["sub-user", "untrusted"]);
  await expect(graph.entityCreate()).rejects.toMatchObject({ code: "invalid_input" });
});

it("finds an entity by the names that it has now, in any case", async () => {
  const graph = await open();
  const idOf = (entity) =>
    graph.entityShow({ entity }).then(
      ({ id }) => id,
      ({ code }) => code,
    );
  const { id } = await graph.entityCreate({ name: "Ana Lund", aliases: ["Annie"] });
  await graph.entityEdit({ entity: "ANNIE", aliases: ["Al"] });
  expect(await Promise.all(["ana  lund", "al", "Annie", "Owner"].map(idOf))).toEqual([
    id,
    id,
    "entity_not_found",
    "owner",
  ]);

  await graph.entityEdit({ entity: "owner", name: "Kit", aliases: [] });
  expect(await Promise.all(["kit", "Owner"].map(idOf))).toEqual(["owner", "entity_not_found"]);
});
