import { tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { localEngine, readCalls } from "./local-engine.js";

const written =
  'Looking.\n<tool_call>\n{"name": "look", "arguments": {"a": 1}}\n</tool_call><tool_call>{oops</tool_call>';

it("reads calls out of a reply only where tools were offered", () => {
  expect(readCalls(written, { messages: [], tools: [{ name: "look" }] })).toEqual({
    text: "Looking.\n<tool_call>{oops</tool_call>",
    calls: [{ id: "call_0_0", name: "look", arguments: '{"a":1}' }],
  });
  expect(readCalls(written, { messages: [], tools: [] })).toEqual({ text: written, calls: [] });
});

it("downloads nothing unasked, and names the command that does", async () => {
  const engine = localEngine({ model: "some/model", cache: tempFolder() });
  await expect(engine.complete({ messages: [], tools: [] })).rejects.toThrow(
    /keelson providers fetch/,
  );
});
