import { expect, it } from "vitest";
import { listPrompts } from "./catalogues.js";

const aServer = (name, page) => ({
  name,
  capabilities: { prompts: {} },
  request: async () => page,
});

it.each([
  [{}, "not in MCP's format"],
  [{ prompts: [null] }, "not in MCP's format"],
  [{ prompts: [{ name: 1 }] }, "not in MCP's format"],
  [{ prompts: [], nextCursor: "again" }, "first 100 pages"],
])("lists the other servers' prompts, and warns, when one answers %j", async (page, warning) => {
  const warnings = [];
  const servers = [aServer("odd", page), aServer("mail", { prompts: [{ name: "reply" }] })];
  const relaying = { signal: new AbortController().signal, warn: (text) => warnings.push(text) };

  expect([...(await listPrompts(servers, relaying)).keys()]).toEqual(["reply"]);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});
