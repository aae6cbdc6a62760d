import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePolicy, defineTool } from "@keelson/runtime";
import { z } from "zod";

const append = (line) => ({ call: "append", with: { line } });

/** Each line is appended once, so a step that repeats or is lost shows in the file. */
export const LINES = [
  "first",
  "left",
  "right",
  "item 1",
  "item 2",
  "recovered",
  "approved",
  "tidied",
];

export const definition = {
  name: "files",
  steps: [
    append("first"),
    { id: "saved", call: "save", with: { text: "kept" }, verify: "result.text == 'kept'" },
    { parallel: [append("left"), append("right")] },
    { forEach: [1, 2], steps: [append("item ${{ item }}")] },
    { race: [{ sleep: "1h" }, { call: "save", with: { text: "${{ saved.text }}" } }] },
    {
      call: "save",
      with: { text: "kept" },
      verify: "`false`",
      retry: { times: 1, wait: 0 },
      recover: [append("recovered")],
    },
    { approval: "Go on?" },
    append("approved"),
  ],
  cleanUp: [append("tidied")],
};

export function fileWork(folder) {
  const tool = (name, input, run) =>
    defineTool({ name, description: name, input: z.object(input), run });
  return {
    background: false,
    policy: definePolicy({
      version: 1,
      tools: { append: { effect: "write" }, save: { effect: "write", idempotent: true } },
    }),
    tools: [
      tool("append", { line: z.string() }, ({ line }) =>
        appendFileSync(join(folder, "log"), `${line}\n`),
      ),
      tool(
        "save",
        { text: z.string() },
        ({ text }) => writeFileSync(join(folder, "saved"), text) ?? text,
      ),
    ],
  };
}
