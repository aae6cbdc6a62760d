import { modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";
import { anthropicEngine } from "./anthropic-engine.js";

it("sends a tool conversation as Messages, and reads back calls and usage with the cached tokens in it", async () => {
  const call = (id) => ({ id, name: "look", arguments: '{"a":1}' });
  const { baseUrl, requests } = await modelServer([{ text: "Again.", calls: [call("c3")] }]);

  const reply = await anthropicEngine({ baseUrl, model: "m", apiKey: "k" }).complete({
    messages: [
      { role: "system", text: "Be brief." },
      { role: "user", text: "Hello." },
      { role: "assistant", text: "", calls: [call("look:1"), call("c2")] },
      { role: "tool", callId: "look:1", text: "One." },
      { role: "tool", callId: "c2", text: "Two." },
    ],
    tools: [{ name: "look", description: "Look.", inputSchema: { type: "object" } }],
  });

  expect(reply).toEqual({
    text: "Again.",
    calls: [call("c3")],
    cutOff: false,
    usage: { inputTokens: 70, outputTokens: 30, cacheReadTokens: 50 },
  });
  expect(requests[0].headers).toMatchObject({
    "x-api-key": "k",
    "anthropic-version": "2023-06-01",
  });
  expect(requests[0].body).toEqual({
    model: "m",
    max_tokens: 8192,
    system: "Be brief.",
    tools: [{ name: "look", description: "Look.", input_schema: { type: "object" } }],
    messages: [
      { role: "user", content: [{ type: "text", text: "Hello." }] },
      {
        role: "assistant",
        content: ["look_1", "c2"].map((id) => ({
          type: "tool_use",
          id,
          name: "look",
          input: { a: 1 },
        })),
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "look_1", content: "One." },
          { type: "tool_result", tool_use_id: "c2", content: "Two." },
        ],
      },
    ],
  });
});
