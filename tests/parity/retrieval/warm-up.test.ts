import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

/** A store with one memory that the warm-up's questions find, and a list of what it reads and calls from then on. */
async function openWatched(engine) {
  const [database, seen] = [await engine.open(), []];
  const watch = {
    transformQuery({ node }) {
      seen.push(JSON.stringify(node).includes("search_terms") ? "candidates" : "other");
      return node;
    },
    transformResult: async ({ result }) => result,
  };
  const { keelson } = await openKeelson(engine, {
    database: {
      ...database,
      tables: () => database.tables().withPlugin(watch),
      transaction(...args) {
        seen.push("write");
        return database.transaction(...args);
      },
    },
    embedder: {
      name: "watched",
      async embed(texts) {
        seen.push("model");
        return texts.map(() => Float32Array.of(1, 0));
      },
    },
  });
  await keelson.remember({ text: "The release plan is to run the tests first.", project: "web" });
  seen.length = 0;
  return { keelson, seen };
}

describe.each(contractEngines)("warming up recall on $name", (engine) => {
  it("searches what is stored, with no model, no write and no trace", async () => {
    const { keelson, seen } = await openWatched(engine);

    await keelson.host.warmUpRecall(new AbortController().signal);

    expect(new Set(seen)).toEqual(new Set(["candidates", "other"]));
    await expect(keelson.trace({})).rejects.toMatchObject({ code: "record_not_found" });
  });

  it("starts no search once it has been stopped", async () => {
    const { keelson, seen } = await openWatched(engine);

    await keelson.host.warmUpRecall(AbortSignal.abort());

    expect(seen).not.toContain("candidates");
  });
});
