import { join } from "node:path";
import { openMemory } from "@keelson/memory";
import { tempFolder } from "@keelson/test-support";
import { expect, it, onTestFinished } from "vitest";
import { openHistory } from "./open-history.js";

it("answers from events and from the memories of the same file, and sends a remote model nothing private", async () => {
  const path = join(tempFolder(), "test.db");
  const sent = [];
  const model = {
    name: "remote",
    local: false,
    complete: async ({ messages }) => {
      sent.push(JSON.stringify(messages));
      return { text: "", calls: [], cutOff: false };
    },
  };
  const [history, memory] = [await openHistory(path, { model }), await openMemory(path)];
  onTestFinished(() => Promise.all([history.close(), memory.close()]));
  await memory.add("We deploy on Tuesdays.");
  const event = {
    specversion: "1.0",
    id: "1",
    source: "app://shop",
    type: "core.operation.error",
    sensitivity: "private",
  };
  await history.eventsAdd({ events: [{ ...event, data: { message: "disk full" } }] });

  expect((await history.ask({ question: "When do we deploy?" })).answer).toContain("Tuesdays");
  expect((await history.ask({ question: "What was the latest error?" })).answer).toContain(
    "disk full",
  );
  expect(sent.join()).toContain("Tuesdays");
  expect(sent.join()).not.toContain("disk full");
});
