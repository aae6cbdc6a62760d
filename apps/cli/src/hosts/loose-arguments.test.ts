import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("reads null as unset and JSON in text as its value, and leaves a text field's text alone", async () => {
  const { client } = await cliIn().mcp();
  const call = (name, args) => client.callTool({ name, arguments: args });
  const read = async (name, args) => (await call(name, args)).structuredContent;

  const { id } = await read("memory_commit", {
    text: '["Fern", 12]',
    type: null,
    project: null,
    rationale: "null",
    sources: "null",
    people: '["Ines", "Olu"]',
    metadata: '{"shelf": "7", "potted": true, "owner": null}',
  });
  await read("memory_commit", { text: "A fern likes shade.", people: "Olu", metadata: "" });

  const { results } = await read("recall", { query: "fern 12", limit: " 1", now: null });
  expect(results).toMatchObject([
    { id, text: '["Fern", 12]', type: "fact", rationale: "null", people: ["Ines", "Olu"] },
  ]);
  expect(results[0].metadata).toEqual({ shelf: "7", potted: true });
  expect((await read("recall", { query: 12, scope: "null", kind: "" })).results).toMatchObject([
    { id },
  ]);
  expect((await read("recall", { query: "fern", person: "Olu" })).results).toHaveLength(2);
  expect(
    await read("memory_manage", { action: "forget", ids: id, revision: "1", confirm: "False" }),
  ).toMatchObject({ outcome: "committed", count: 1 });

  for (const [args, problem] of [
    [{ query: null }, "query is required"],
    [{ query: "fern", scope: "us" }, "scope must be"],
    [{ query: "fern", limit: "five" }, "limit must be"],
    [{ query: "fern", limit: "1.5" }, "limit must be"],
    [{ query: "fern", metadata: "{shelf" }, "metadata must be"],
  ])
    expect((await call("recall", args)).content[0].text).toContain(`invalid_input: ${problem}`);
});
