import { definePolicy } from "@keelson/runtime";
import { openKeelson } from "./keelson.ts";

const policy = definePolicy({
  version: 1,
  tools: {
    lights: { effect: "write", verdict: "allow" },
    pay: { effect: "write", verdict: "allow" },
    refund: { effect: "write", verdict: "ask" },
    diary: { effect: "read", results: "quarantine" },
  },
});

/** `arrive` comes by the web channel, and `add` makes a person who is known there by their name. */
export async function openHousehold(engine, config = {}) {
  const opened = await openKeelson(engine, { policy, ...config });
  const { keelson } = opened;
  const arrive = (identifier, more = {}) =>
    keelson.authenticate({ channel: "web", person: { identifier, ...more } });
  async function add(name, trust = "trusted-user", fields = {}) {
    const { id } = await keelson.entityCreate({ name, trust, ...fields });
    await keelson.entityBind({ entity: id, channel: "web", identifier: name });
    const caller = await arrive(name);
    return { ...keelson.as(caller), id, caller };
  }
  const converse = (caller, conversation = "c") =>
    keelson.gate.conversation(caller, { entrance: "test", conversation });
  return { ...opened, arrive, add, converse };
}

export const reasonFor = async (conversation, name) =>
  (await conversation.judge({ id: "1", name, arguments: "{}" })).verdict.reason;

export const codeOf = (attempt) =>
  attempt.then(
    (output) => (output?.outcome === "rejected" ? output.reason : "done"),
    (error) => error.code ?? Promise.reject(error),
  );
