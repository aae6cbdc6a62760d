import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, embeddingServer } from "@keelson/test-support";
import { expect, it } from "vitest";

const BEAGLE = "The beagle is called Biscuit.";
const textsOf = async (cli, query) =>
  (await cli.json("recall", query)).results.map(({ text }) => text);

it("turns a provider on with one command, embeds later writes, and outlives the provider", async () => {
  const { baseUrl, requests, stop } = await embeddingServer();
  const config = `# Mine.\nembeddings:\n  providers:\n    own: { baseUrl: "${baseUrl}", name: m, apiKeyEnv: OWN_KEY, queryPrefix: "q: " }\n`;
  const cli = cliIn(
    { "home/config.yaml": config, "notes/a.md": BEAGLE, "notes/b.md": "Tea at four." },
    { OWN_KEY: "k" },
  );
  await cli.json("import", "notes");

  expect(await cli.json("embeddings", "own")).toMatchObject({ use: "own", embedded: 2 });
  expect(readFileSync(join(cli.cwd, "home/config.yaml"), "utf8")).toMatch(/^# Mine.*use: own/s);
  await cli.json("remember", "Soup is at one.");
  expect([await textsOf(cli, "pets"), await textsOf(cli, "food")]).toEqual([
    [BEAGLE],
    ["Soup is at one."],
  ]);
  expect(requests.at(-1)).toMatchObject({
    url: "/v1/embeddings",
    headers: { authorization: "Bearer k" },
    body: { model: "m", input: ["q: food"], encoding_format: "float" },
  });

  stop();
  expect(await cli.run("remember", "Owls hoot.")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("No vectors were made"),
  });
  expect((await cli.run("recall", "owls")).stdout).toMatch(
    /Owls hoot.*Searched by words\..*cannot be reached/s,
  );
});

it("downloads nothing for a recall, and says how to get the local model", async () => {
  const { trace } = await cliIn({}, { KEELSON_EMBEDDINGS: "local" }).json("recall", "pets");
  expect(trace.stages).toContainEqual({
    stage: "vectors",
    status: "skipped",
    note: expect.stringContaining("keelson reindex"),
  });
});

it("recalls a write at once from another process", async () => {
  const cli = cliIn();
  const { client } = await cli.mcp();
  const recall = async () =>
    (await client.callTool({ name: "recall", arguments: { query: "beagle" } })).structuredContent
      .results;
  expect(await recall()).toEqual([]);
  await cli.json("remember", BEAGLE);
  expect(await recall()).toMatchObject([{ text: BEAGLE }]);
});

// It installs the engine and downloads a model, into the folder that the variable names.
const cache = process.env.KEELSON_TEST_MODEL_CACHE;
it.runIf(cache)("recalls by meaning with the real local model", { timeout: 600_000 }, async () => {
  const cli = cliIn({}, { XDG_CACHE_HOME: cache });
  await cli.json("remember", BEAGLE);
  await cli.json("remember", "Invoices are sent on the first of the month.");

  expect((await cli.run("embeddings", "on")).code).toBe(0);
  expect(await textsOf(cli, "What is our dog's name?")).toEqual([BEAGLE]);
  expect(await textsOf(cli, "How do volcanoes form?")).toEqual([]);
});
