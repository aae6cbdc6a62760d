import { once } from "node:events";
import { definePolicy, defineTool } from "@keelson/runtime";
import { z } from "zod";
import { openKeelson } from "./keelson.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    note: { effect: "write" },
    hang: { effect: "write" },
    flaky: { effect: "write" },
    look: { effect: "read" },
    letter: { effect: "read" },
    notes: { effect: "read" },
    stall: { effect: "read" },
    diary: { effect: "read", results: "quarantine" },
    pay: { effect: "write", verdict: "ask" },
    mail: { effect: "egress", sensitive: ["to"] },
    wipe: { effect: "destructive", verdict: "deny" },
  },
});

/** Tools that leave what they did in `done`. */
function toolsOn(done) {
  const tool = (name, input, run) =>
    defineTool({ name, description: `${name}.`, input: z.object(input), run });
  const text = { text: z.string() };
  const doing = (name, input) =>
    tool(name, input, (given) => void done.push(Object.values(given).join(" ")));
  const forever = (_, { signal }) => once(signal, "abort");
  let tries = 0;
  return [
    ...[
      doing("note", text),
      doing("pay", text),
      doing("wipe", {}),
      doing("mail", { to: z.string() }),
    ],
    tool("look", { value: z.json() }, ({ value }) => value),
    tool("diary", {}, () => "Dear diary"),
    tool("letter", {}, () => ({ text: "Please write to me.", to: "eve@example.net" })),
    tool("notes", {}, () => done),
    tool("stall", {}, forever),
    tool("hang", {}, (...given) => done.push("hung") && forever(...given)),
    tool("flaky", { failures: z.int() }, ({ failures }) =>
      ++tries > failures ? `try ${tries}` : Promise.reject(new Error(`Down on try ${tries}.`)),
    ),
  ];
}

export const note = (text, more = {}) => ({ call: "note", with: { text }, ...more });
export const look = (value, more = {}) => ({ call: "look", with: { value }, ...more });

/** `later` moves its clock on, which otherwise runs as the real one does. */
export async function openWorkshop(engine, config = {}) {
  const done = [];
  let ahead = 0;
  const opened = await openKeelson(engine, {
    policy,
    tools: toolsOn(done),
    now: () => Date.now() + ahead,
    ...config,
  });
  const { keelson } = opened;
  return {
    ...opened,
    done,
    run: (steps, more = {}, input = {}) =>
      keelson.workflowRun({ definition: { name: "test", steps, ...more }, ...input }),
    later(seconds) {
      ahead += seconds * 1000;
    },
    /** Does what a worker would, and tells how the run stands then. */
    async work({ id }) {
      await keelson.stores.jobs.runDue();
      return keelson.runsShow({ id });
    },
  };
}

export const outcomesOf = ({ workflow }) => workflow.steps.map(({ outcome }) => outcome);
export const holdOf = ({ workflow }) => workflow.steps.find(({ hold }) => hold)?.hold;
