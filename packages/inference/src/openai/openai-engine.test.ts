import { modelServer } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { openAiEngine } from "./openai-engine.js";

const hello = { messages: [{ role: "user", text: "Hello." }], tools: [] };

async function engineOn(replies, options = {}) {
  const server = await modelServer(replies);
  return {
    ...server,
    engine: openAiEngine({ baseUrl: `${server.baseUrl}/`, model: "m", retries: 0, ...options }),
  };
}
const answer = (status, body) => (response) => response.writeHead(status).end(body);

describe("the OpenAI-compatible engine", () => {
  it("sends a tool conversation in the wire format, and reads back calls and usage", async () => {
    const wireCall = {
      id: "c1",
      type: "function",
      function: { name: "look", arguments: '{"a":1}' },
    };
    const call = { id: "c1", name: "look", arguments: '{"a":1}' };
    const { engine, requests } = await engineOn([{ calls: [call] }], {
      apiKey: "k",
    });

    const reply = await engine.complete({
      messages: [
        ...hello.messages,
        { role: "assistant", text: "", calls: [call] },
        { role: "tool", callId: "c1", text: "Seen." },
      ],
      tools: [{ name: "look", description: "Look.", inputSchema: { type: "object" } }],
    });

    expect(reply).toEqual({
      text: "",
      calls: [call],
      cutOff: false,
      usage: { inputTokens: 70, outputTokens: 30 },
    });
    expect(requests).toMatchObject([
      { url: "/v1/chat/completions", headers: { authorization: "Bearer k" } },
    ]);
    expect(requests[0].body).toEqual({
      model: "m",
      messages: [
        { role: "user", content: "Hello." },
        { role: "assistant", content: null, tool_calls: [wireCall] },
        { role: "tool", content: "Seen.", tool_call_id: "c1" },
      ],
      tools: [
        {
          type: "function",
          function: { name: "look", description: "Look.", parameters: { type: "object" } },
        },
      ],
    });
  });

  it("takes a local server's calls with no ids, object arguments and the wrong finish reason", async () => {
    const tool_calls = [
      { function: { name: "a", arguments: { n: 1 } } },
      { id: "", function: { name: "b" } },
    ];
    const { engine, requests } = await engineOn([
      answer(
        200,
        JSON.stringify({ choices: [{ message: { tool_calls }, finish_reason: "stop" }] }),
      ),
    ]);

    expect((await engine.complete(hello)).calls).toEqual([
      { id: "call_1_0", name: "a", arguments: '{"n":1}' },
      { id: "call_1_1", name: "b", arguments: "{}" },
    ]);
    expect(requests[0].body).not.toHaveProperty("tools");
  });

  it("marks a reply that hit the length limit", async () => {
    const { engine } = await engineOn([{ text: "Half", cutOff: true }]);
    expect(await engine.complete(hello)).toMatchObject({ text: "Half", cutOff: true });
  });

  it.each([
    [
      "model_refused",
      answer(401, '{"error":{"message":"Bad key sk-123"}}'),
      /401: Bad key \[key\]\. Check the API key/,
    ],
    ["model_refused", answer(502, "<html>"), /502: no reason given\. Try again/],
    ["model_reply_invalid", answer(200, "<html>"), /sent no chat completion.*Check baseUrl/],
    ["model_reply_invalid", answer(200, '{"choices":[]}'), /choices/],
    ["model_unreachable", (response) => response.destroy(), /cannot be reached/],
  ])("fails with %s in case %#, without the key", async (code, reply, message) => {
    const { engine } = await engineOn([reply], { apiKey: "sk-123" });
    await expect(engine.complete(hello)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  it("gives up on a server that never answers", async () => {
    const { engine } = await engineOn([() => {}], { timeoutMs: 50 });
    await expect(engine.complete(hello)).rejects.toThrow(/was silent for 0.05 s/);
  });
});
