import { join } from "node:path";
import { definePolicy, defineTool } from "@keelson/runtime";
import { folderOf } from "@keelson/test-support";
import { z } from "zod";
import { clockAt, openKeelson } from "./keelson.ts";

/** A turn is what the user says, one call as `[name, arguments, result]`, or `{ text, calls }`. */
function recording(id, turns, success = true) {
  let count = 0;
  const messages = turns.flatMap((turn) => {
    if (typeof turn === "string") return { role: "user", content: turn };
    const { text = null, calls } = Array.isArray(turn) ? { calls: [turn] } : turn;
    const made = calls.map(([name, given, result]) => ({ id: `c${++count}`, name, given, result }));
    const tool_calls = made.map(({ id, name, given }) => {
      return { id, type: "function", function: { name, arguments: JSON.stringify(given) } };
    });
    const results = made.map(({ id, result }) => {
      const content = typeof result === "string" ? result : JSON.stringify(result);
      return { role: "tool", tool_call_id: id, content };
    });
    return [{ role: "assistant", content: text, tool_calls }, ...results];
  });
  return { id, success, messages: [...messages, { role: "assistant", content: "Done." }] };
}

export const fileOf = (runs) =>
  join(
    folderOf("runs", { "runs.jsonl": runs.map((run) => JSON.stringify(run)).join("\n") }),
    "runs.jsonl",
  );

const numberIn = (text) => Number(/\d+/.exec(text)?.[0]);

/** Customer N has three orders, of which the second has shipped. */
const SHOP = {
  find_customer: ({ email }) =>
    /\d/.test(email) ? `cus_${numberIn(email)}` : "Nobody has that address.",
  get_customer: ({ id }) => ({ id, orders: [1, 2, 3].map((at) => `o${numberIn(id)}-${at}`) }),
  get_order: ({ id }) => ({ id, status: id.endsWith("-2") ? "shipped" : "packed" }),
  track: ({ order }) => `${order} is on its way.`,
  refund: ({ order }) => `Refunded ${order}.`,
};
const FIELDS = {
  find_customer: "email",
  get_customer: "id",
  get_order: "id",
  track: "order",
  refund: "order",
};

export const call = (name, value) => {
  const given = { [FIELDS[name]]: value };
  return [name, given, SHOP[name](given)];
};

export const lookUp = (n) => [
  `Where are my orders? I am c${n}@example.com`,
  call("find_customer", `c${n}@example.com`),
  call("get_customer", `cus_${n}`),
  { calls: [1, 2, 3].map((at) => call("get_order", `o${n}-${at}`)) },
  call("track", `o${n}-2`),
];

export const policyWith = (tools = {}) =>
  definePolicy({
    version: 1,
    tools: {
      "{find,get,list}_*": { effect: "read" },
      track: { effect: "read" },
      refund: { effect: "write" },
      ...tools,
    },
  });

export const shopTools = (done = [], descriptions = {}) =>
  Object.entries(SHOP).map(([name, answer]) =>
    defineTool({
      name,
      description: descriptions[name] ?? `${name}.`,
      input: z.object({ [FIELDS[name]]: z.string() }),
      run(given) {
        done.push(`${name} ${Object.values(given)}`);
        return answer(given);
      },
    }),
  );

export async function openMine(engine, config = {}) {
  const [done, clock] = [[], clockAt("2026-05-01T00:00:00Z")];
  const opened = await openKeelson(engine, {
    policy: policyWith(),
    tools: shopTools(done),
    now: clock.now,
    ...config,
  });
  const { keelson } = opened;
  let made = 0;
  /** Imports so many runs, each from its own number. */
  const record = (count, turnsOf, { as = keelson, success } = {}) =>
    as.import({
      path: fileOf(
        Array.from({ length: count }, () => recording(`r${clock.now()}`, turnsOf(++made), success)),
      ),
    });
  const replay = async (turns) =>
    (await keelson.macroReplay({ path: fileOf([recording("new", turns)]) })).runs[0];
  return {
    ...opened,
    done,
    clock,
    record,
    replay,
    async mine(count, turnsOf, input) {
      await record(count, turnsOf);
      return keelson.macroMine(input);
    },
    callsIn: async (turns) =>
      (await replay(turns)).calls.map((one) => `${one.name} ${Object.values(one.arguments)}`),
    stepsAfter: async (tool) => (await keelson.macroShow({ name: `after-${tool}` })).steps,
    standing: async () =>
      Object.fromEntries(
        (await keelson.macroList()).macros.map(({ after, status, demotion }) => [
          after,
          demotion?.reason ?? status,
        ]),
      ),
  };
}
