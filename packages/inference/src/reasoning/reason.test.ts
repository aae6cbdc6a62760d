import { modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";
import { z } from "zod";
import { openAiEngine } from "../openai/openai-engine.js";
import { scriptedEngine } from "../scripted/scripted-engine.js";
import { reason } from "./reason.js";

const plan = {
  name: "plan",
  instructions: "Propose the next steps.",
  proposal: z.object({ step: z.string() }),
};
const good = '{"proposals": [{"step": "Test."}]}';

it("returns proposals under the labels of its context, and offers the model no tool", async () => {
  const requests = [];
  const engine = scriptedEngine([
    (request) => requests.push(request) && { text: `<think>{</think>\`\`\`json\n${good}\n\`\`\`` },
  ]);
  const context = [{ text: "A page.", origin: "external", sensitivity: "private" }];

  expect(await reason(engine, { function: plan, objective: "Ship.", context })).toMatchObject({
    outcome: "proposed",
    proposals: [{ step: "Test." }],
    attempts: 1,
    origin: "external",
    sensitivity: "private",
  });
  expect(requests).toMatchObject([{ tools: [], sensitivity: "private" }]);
});

it("tells the model what was wrong, and takes its second repair", async () => {
  const engine = scriptedEngine([
    { text: "Sure!" },
    { text: '{"proposals": [{"step": 1}]}' },
    ({ messages }) => ({
      text: messages.at(-1).text.startsWith("proposals[0].step must be") ? good : "",
    }),
  ]);
  expect(await reason(engine, { function: plan, objective: "Ship." })).toMatchObject({
    outcome: "proposed",
    attempts: 3,
    origin: "agent",
  });
});

it("gives up after two repairs, and trusts no reply that was cut off", async () => {
  const engine = scriptedEngine([
    { calls: [{ name: "wipe", arguments: {} }] },
    { text: "{}" },
    { text: good, cutOff: true },
    { text: good },
  ]);
  expect(await reason(engine, { function: plan, objective: "Ship." })).toMatchObject({
    outcome: "invalid",
    attempts: 3,
    problem: "The reply was cut off.",
  });
});

it("asks a server to hold the model to the schema, and does without where it refuses", async () => {
  const { baseUrl, requests } = await modelServer([
    (response) => response.writeHead(400).end(),
    { text: good },
  ]);
  const engine = openAiEngine({ baseUrl, model: "m", maxTokens: 80 });

  expect(await reason(engine, { function: plan, objective: "Ship." })).toMatchObject({
    outcome: "proposed",
    attempts: 1,
  });
  expect(
    requests.map(({ body }) => [
      body.max_tokens,
      body.response_format?.json_schema.schema.required,
    ]),
  ).toEqual([
    [80, ["proposals"]],
    [80, undefined],
  ]);
});
