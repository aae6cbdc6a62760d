import { definePolicy, defineTool, type Keelson, type KeelsonConfig } from "@keelson/runtime";
import { z } from "zod";
import { found } from "./story.js";

export const PROJECT = "support";
/** Wide, to keep the canary short. */
export const CANARY = { share: 0.5, margin: 0.25 };
/** So that a mistake in Keelson ends the demo, and does not hang it. */
const MAX_RUNS = 200;

const tool = (name: string, field: string, answer: (value: string) => unknown) =>
  defineTool({
    name,
    description: name,
    input: z.object({ [field]: z.string() }),
    run: (input) => answer(`${input[field]}`),
  });

export const shopTools = () => [
  tool("find_customer", "email", (email) => ({ customer: `c${Number.parseInt(email, 10)}` })),
  tool("list_orders", "customer", (customer) => ({ orders: [`${customer}-1`, `${customer}-2`] })),
  tool("track_order", "order", (order) => `${order} has shipped.`),
];

/** Goes by what the conversation holds, as a real model does, and so does not repeat a macro's calls. */
function model(asked: { times: number }): KeelsonConfig["model"] {
  return {
    name: "scripted",
    async complete(request) {
      asked.times += 1;
      const first = (pattern: RegExp) => found(pattern, request)[0];
      const shipped = found(/\S+ has shipped\./g, request);
      const order = found(/(?<=")c\d+-\d/g, request).find(
        (id) => !shipped.includes(`${id} has shipped.`),
      );
      const customer = first(/(?<="customer":")c\d+/g);
      const [name, given] = !customer
        ? ["find_customer", { email: first(/\d+@example\.com/g) }]
        : !first(/"orders"/g)
          ? ["list_orders", { customer }]
          : ["track_order", { order }];
      const isDone = name === "track_order" && !order;
      const calls = isDone
        ? []
        : [{ id: `call${asked.times}`, name: `${name}`, arguments: JSON.stringify(given) }];
      return { text: isDone ? shipped.join(" ") : "", calls, cutOff: false };
    },
  };
}

/** A routine task is done until its macro has been mined, canaried and promoted. */
export async function playRoutine(
  open: <Result>(
    config: Partial<KeelsonConfig>,
    use: (keelson: Keelson) => Promise<Result>,
  ) => Promise<Result>,
  signal: AbortSignal,
) {
  const asked = { times: 0 };
  const policy = definePolicy({
    version: 1,
    promoteReadOnlyMacros: true,
    tools: { "*": { effect: "read" } },
  });

  return open(
    { model: model(asked), tools: shopTools(), policy, canary: CANARY },
    async (keelson) => {
      async function serve(customer: number) {
        asked.times = 0;
        const { id, task, answer } = await keelson.run(
          { task: `Where are the orders of ${customer}@example.com?`, project: PROJECT },
          { signal },
        );
        const outcome =
          answer === `c${customer}-1 has shipped. c${customer}-2 has shipped.`
            ? "success"
            : "failure";
        await keelson.runsReport({ id, outcome, verifier: "warehouse" });
        return { task, answer, modelCalls: asked.times };
      }

      const before = await serve(1);
      for (let customer = 2; customer <= 6; customer += 1) await serve(customer);
      await keelson.macroMine({ project: PROJECT });
      const { name, after: follows } = await keelson.macroShow({
        name: "after-find_customer",
        project: PROJECT,
      });
      const { id } = await keelson.promotionPropose({ kind: "macro", name, project: PROJECT });

      let { stage, history } = await keelson.promotionShow({ id });
      for (
        let customer = 7;
        customer < MAX_RUNS && ["shadow", "share"].includes(stage);
        customer += 1
      ) {
        await serve(customer);
        if (customer % 4 === 0)
          ({ stage, history } = await keelson
            .promotionAdvance({ id })
            .then(() => keelson.promotionShow({ id })));
      }
      return { before, follows, stages: history.map((move) => move.stage), after: await serve(1) };
    },
  );
}
