import { openMine } from "./recordings.ts";

/** Wide, so that a canary is decided in a few dozen runs. */
export const CANARY = { share: 0.5, margin: 0.25 };

const ANSWER = "packed, shipped, packed";

/** Looks a customer's orders up one call at a time, going by what the conversation holds. `changes` can alter its answer. */
function clerk(heard = [], changes = (answer) => answer) {
  async function complete(request) {
    heard.push(request);
    const { messages, tools } = request;
    const n = /\d+$/.exec(messages[1].text)?.[0];
    const made = messages.flatMap(({ calls = [] }) =>
      calls.map((call) => `${call.name} ${call.arguments}`),
    );
    const [name, given] =
      [
        ...(tools.some((tool) => tool.name === "keelson_skill")
          ? [["keelson_skill", { name: "orders" }]]
          : []),
        ["find_customer", { email: `c${n}@example.com` }],
        ["get_customer", { id: `cus_${n}` }],
        ...[1, 2, 3].map((at) => ["get_order", { id: `o${n}-${at}` }]),
      ].find(([name, given]) => !made.includes(`${name} ${JSON.stringify(given)}`)) ?? [];
    if (name)
      return {
        text: "",
        cutOff: false,
        calls: [{ id: `c${made.length}`, name, arguments: JSON.stringify(given) }],
      };
    const statuses = messages.flatMap(
      ({ role, text }) => (role === "tool" && text.match(/(?<="status":")\w+/)) || [],
    );
    return { text: changes(statuses.join(", "), request), cutOff: false, calls: [] };
  }
  return { name: "clerk", local: true, complete };
}

/** Runs tasks until a candidate leaves a stage, and returns it as it is then. */
export const passing = (keelson, serve) => async (id, stage) => {
  for (let round = 0; round < 40; round += 1) {
    const view = await keelson.promotionShow({ id });
    if (view.stage !== stage) return view;
    for (let run = 0; run < 4; run += 1) await serve();
    await keelson.promotionAdvance({ id });
  }
  throw new Error(`${id} is still at ${stage}.`);
};

/** A shop whose runs are checked against its orders. */
export async function openProduction(engine, { changes, ...config } = {}) {
  const heard = [];
  const opened = await openMine(engine, {
    model: clerk(heard, changes),
    canary: CANARY,
    ...config,
  });
  const { keelson, done } = opened;
  let customers = 0;

  async function serve({ customer = ++customers, as = keelson, reports = true } = {}) {
    const [asked] = [heard.length, done.splice(0)];
    const account = await as.run({ task: `Look up the orders of customer ${customer}` });
    const outcome = account.answer === ANSWER ? "success" : "failure";
    if (reports) await keelson.runsReport({ id: account.id, outcome, verifier: "audit" });
    return { ...account, outcome, modelCalls: heard.length - asked, done: [...done] };
  }
  async function serveMany(count, options) {
    const runs = [];
    while (runs.length < count) runs.push(await serve(options));
    return runs;
  }
  const pass = passing(keelson, serve);

  async function proposeMacro() {
    await serveMany(6);
    await keelson.macroMine();
    return keelson.promotionPropose({ kind: "macro", name: "after-find_customer" });
  }
  async function approve(id) {
    await pass(id, "shadow");
    await keelson.promotionApprove({ id });
    return id;
  }
  const promote = async (id) => pass(await approve(id), "share");
  return { ...opened, heard, serve, serveMany, pass, proposeMacro, approve, promote };
}
