import { definePolicy, defineTool, type Keelson, type KeelsonConfig } from "@keelson/runtime";
import { z } from "zod";
import { findMatches } from "./release-notes.js";

export interface RoutineRun {
  readonly task?: string;
  readonly answer?: string;
  readonly modelCalls: number;
}

export interface RoutineResult {
  /** The same task, before the macro was mined and after it was promoted. */
  readonly before: RoutineRun;
  readonly after: RoutineRun;
  /** The tool whose call triggers the macro. */
  readonly follows: string;
  readonly stages: readonly string[];
}

export const PROJECT = "support";
/** A large share and margin, so that the canary needs few runs. */
export const CANARY = { share: 0.5, margin: 0.25 };
/** A limit, so that a bug in promotion ends the demo instead of hanging it. */
const MAX_RUNS = 200;

const createLookupTool = (name: string, field: string, answer: (value: string) => unknown) =>
  defineTool({
    name,
    description: name,
    input: z.object({ [field]: z.string() }),
    run: (input) => answer(`${input[field]}`),
  });

export const createShopTools = () => [
  createLookupTool("find_customer", "email", (email) => ({
    customer: `c${Number.parseInt(email, 10)}`,
  })),
  createLookupTool("list_orders", "customer", (customer) => ({
    orders: [`${customer}-1`, `${customer}-2`],
  })),
  createLookupTool("track_order", "order", (order) => `${order} has shipped.`),
];

/**
 * A scripted model that chooses its next call from the conversation, as a real one does. It
 * therefore does not repeat a call that a macro has made.
 */
function createShopModel(asked: { times: number }): KeelsonConfig["model"] {
  return {
    name: "scripted",
    async complete(request) {
      asked.times += 1;
      const first = (pattern: RegExp) => findMatches(pattern, request)[0];
      const shipped = findMatches(/\S+ has shipped\./g, request);
      const order = findMatches(/(?<=")c\d+-\d/g, request).find(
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

/** Repeats a routine task until its macro has been mined, has passed its canary and is promoted. */
export async function runRoutine(
  open: <Result>(
    config: Partial<KeelsonConfig>,
    use: (keelson: Keelson) => Promise<Result>,
  ) => Promise<Result>,
  signal: AbortSignal,
): Promise<RoutineResult> {
  const asked = { times: 0 };
  const policy = definePolicy({
    version: 1,
    promoteReadOnlyMacros: true,
    tools: { "*": { effect: "read" } },
  });

  return open(
    { model: createShopModel(asked), tools: createShopTools(), policy, canary: CANARY },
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
