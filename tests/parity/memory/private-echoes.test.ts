import { join } from "node:path";
import { openMemory } from "@keelson/memory";
import { scriptedEngine } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { aMessage, openKeelson } from "../support/keelson.ts";
import { readTables, searchTables } from "../support/tables.ts";

const SAID = "Is my code safe? <private>It is quokka4711.</private>";
const REPLY = { role: "assistant", content: "No, quokka4711 is guessable." };

const aLine = (uuid, type, content) => ({ uuid, type, sessionId: "s", message: { content } });

const ENTRANCES = {
  async "the gateway, also once the client has dropped the message"({ chat }) {
    expect((await chat([user(SAID)], { conversation: "c" })).text).toBe(REPLY.content);
    await chat([REPLY, user("Thanks.")], { conversation: "c" });
  },
  "a run": ({ keelson }) => keelson.run({ task: SAID }),
  "added messages": ({ keelson }) =>
    keelson.messagesAdd({ conversation: "c", messages: [user(SAID), REPLY] }),
  "an imported transcript": ({ keelson }) =>
    keelson.import({
      path: tempFolder({ "a.jsonl": [aMessage("1", SAID), aMessage("2", REPLY.content, REPLY)] }),
    }),
  "a transcript whose conversations are interleaved": ({ keelson }) => {
    const lines = [
      aMessage("1", SAID),
      aMessage("2", "Hello.", { session: "other" }),
      aMessage("3", REPLY.content, REPLY),
    ];
    return keelson.import({ path: tempFolder({ "a.jsonl": lines }) });
  },
  "Claude Code's transcript": ({ keelson }) => {
    const folder = tempFolder({
      "a.jsonl": [aLine("1", "user", SAID), aLine("2", "assistant", REPLY.content)],
    });
    return keelson.messagesFollow({ path: join(folder, "a.jsonl") });
  },
  async "memory alone"({ place }) {
    const memory = await openMemory(place);
    await memory.add([user(SAID), REPLY]);
    await memory.close();
  },
};

describe.each(engines)("a reply that repeats private words, on $name", (engine) => {
  it.each(Object.keys(ENTRANCES))("is stored without them through %s", async (entrance) => {
    const place = await engine.place();
    const replies = [{ text: REPLY.content }, { text: "Welcome." }];
    const opened = await openProxy({ open: () => engine.connect(place) }, replies, {
      model: scriptedEngine(replies),
    });
    await ENTRANCES[entrance]({ ...opened, place });

    const tables = await readTables(opened.keelson.stores.database);
    expect(searchTables(tables, "no, [private] is guessable")).not.toEqual([]);
    expect(searchTables(tables, "quokka")).toEqual([]);
  });

  it.each([
    ["[redacted password credential]", "base64url"],
    ["hunter2", "[private]"],
    ["[redacted password credential]", "[redacted github credential]"],
  ])("takes a line that was stored with %s, and now has %s, for the same", async (was, is) => {
    const { keelson } = await openKeelson(engine);
    const importLine = (text) =>
      keelson.import({ path: tempFolder({ "a.jsonl": [aMessage("1", text)] }) });
    await importLine(`It is ${was} now.`);

    expect((await importLine(`It is ${is} now.`)).unchanged).toEqual({ messages: 1 });
    await expect(importLine(`It was ${is} then.`)).rejects.toMatchObject({ kind: "conflict" });
  });
});
