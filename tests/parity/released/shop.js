// What a program gives the runtime for the stores beside this file, when one is written and when it is opened.
import { definePolicy, defineTool, scriptedEngine } from "@keelson/runtime";
import { z } from "zod";

const ANSWERS = {
  find_customer: (n) => `cus_${n}`,
  get_customer: (id) => ({ id, orders: [`${id}-a`, `${id}-b`] }),
  get_order: (id) => ({ id, status: "shipped" }),
  refund: (id) => `Refunded ${id}.`,
  send_mail: (to) => `Sent to ${to}.`,
};

export const answerOf = (name, value) => ANSWERS[name](value);

export function shopAt(time) {
  const done = [];
  let now = Date.parse(time);
  const tools = Object.keys(ANSWERS).map((name) =>
    defineTool({
      name,
      description: `${name}.`,
      input: z.object({ value: z.string() }),
      run({ value }) {
        done.push(`${name} ${value}`);
        return answerOf(name, value);
      },
    }),
  );
  const policy = definePolicy({
    version: 1,
    tools: {
      "{find,get}_*": { effect: "read", cacheSeconds: 600 },
      double: { effect: "read" },
      refund: { effect: "write", rate: { calls: 9, seconds: 3600 } },
      send_mail: { effect: "egress", sensitive: ["value"] },
    },
  });
  const config = {
    tools,
    policy,
    model: scriptedEngine([
      { calls: [{ name: "get_order", arguments: { value: "cus_1-a" } }] },
      { text: "It has shipped." },
    ]),
    embedder: {
      name: "letters",
      embed: async (texts) =>
        texts.map((text) => [..."aeiostnr"].map((one) => text.split(one).length)),
    },
    retention: [{ type: "order.placed", days: 30, action: "archive" }],
    budgets: { perRun: 1_000_000 },
    background: false,
    now: () => ++now,
  };
  return { config, done };
}
