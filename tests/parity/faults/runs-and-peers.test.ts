import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePolicy, scriptedEngine } from "@keelson/runtime";
import { mailServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { openKeelson } from "../support/keelson.ts";
import { openWorkshop } from "../support/workflows.ts";

const nested = (levels) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;
const calling = (name) => scriptedEngine([{ calls: [{ name, arguments: {} }] }, { text: "Over." }]);

describe.each(engines)("a run on $name whose tool", (engine) => {
  async function runWith(result) {
    const folder = tempFolder();
    writeFileSync(join(folder, "whole"), result);
    const { keelson } = await openKeelson(engine, {
      mcpServers: { mail: mailServer(folder) },
      policy: definePolicy({ version: 1, tools: { whole: { effect: "read" } } }),
      model: calling("whole"),
    });
    return keelson.run({ task: "Call it." });
  }

  it("never answers tells the model that it may have taken effect, and goes on", async () => {
    const { keelson, done } = await openWorkshop(engine, {
      model: calling("hang"),
      toolTimeoutMs: 50,
    });

    expect(await keelson.run({ task: "Call it." })).toMatchObject({
      status: "completed",
      calls: [
        { outcome: "failed", result: expect.stringContaining("may or may not have taken effect") },
      ],
    });
    expect(done).toEqual(["hung"]);
  });

  it("answers with a value that nests too deeply says so, and goes on", async () => {
    expect(await runWith(`{"content": [], "structuredContent": ${nested(2500)}}`)).toMatchObject({
      status: "completed",
      calls: [{ outcome: "failed", result: expect.stringContaining("nests over 128 deep") }],
    });
  });

  it("answers with such JSON as text passes it on as text", async () => {
    const text = nested(15_000);
    const result = { content: [{ type: "text", text }], structuredContent: { b: 1 } };

    expect((await runWith(JSON.stringify(result))).calls[0].result).toBe(`${text}\n{"b":1}`);
  });
});

describe.each(engines)("the model proxy on $name, with a provider that", (engine) => {
  const answering = (body) => () => (response) => response.end(body);

  it("counts tokens below zero, gives none back to a budget", async () => {
    const usage = { prompt_tokens: -1_000_000, completion_tokens: 1 };
    const choices = [
      { index: 0, message: { role: "assistant", content: "Hi." }, finish_reason: "stop" },
    ];
    const lying = answering(JSON.stringify({ choices, usage }));
    const { chat, keelson } = await openProxy(engine, lying, { budgets: { perKey: 300 } });
    const statuses = [];
    for (let turn = 0; turn < 8; turn += 1)
      statuses.push((await chat([user("word ".repeat(60))])).status);

    expect([statuses[0], statuses.at(-1)]).toEqual([200, 429]);
    expect((await keelson.usage({ by: [] })).rows).toMatchObject([{ inputTokens: 0 }]);
  });

  it.each([
    "",
    "<html>",
    "[]",
    '{"choices": 1}',
    '{"choices": [{"message": {"tool_calls": [1]}}]}',
  ])("answers %j, fails the request and keeps what was asked", async (body) => {
    const { chat, keelson } = await openProxy(engine, answering(body));
    const { status, calls } = await chat([user("Hello?")]);
    const [{ id }] = (await keelson.runsList()).runs;

    expect([status >= 502, calls]).toEqual([true, []]);
    expect(await keelson.runsShow({ id })).toMatchObject({
      task: "Hello?",
      requests: [{ outcome: "broken" }],
    });
  });
});
