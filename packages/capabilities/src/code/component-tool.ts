import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseJsonObject } from "@keelson/core-contracts";
import { compileSchema } from "../compile-schema.js";
import type { Tool } from "../tool.js";
import { UnansweredError } from "../unanswered-error.js";
import type { Component } from "./component.js";
import { runConfined } from "./run-confined.js";

/**
 * The script that runs in the child process. With no input it only checks that the function exists.
 * It exits if its parent dies.
 */
const HARNESS = `
import { Socket } from "node:net";
import { text } from "node:stream/consumers";
const parent = new Socket({ fd: 3 }).on("end", () => process.exit(1)).resume().unref();
let answer;
try {
  const input = await text(process.stdin);
  const { default: run } = await import(process.argv[1]);
  if (typeof run !== "function") throw new Error("Its default export is not a function.");
  answer = JSON.stringify({ value: (input ? await run(JSON.parse(input)) : "") ?? "" });
} catch (error) {
  const what = error?.code === "ERR_ACCESS_DENIED" ? " (" + [error.permission, error.resource].join(" ").trim() + ")" : "";
  answer = JSON.stringify({ error: String(error?.message ?? error) + what });
}
parent.ref().end(answer, () => process.exit());
`;

export async function callComponent(component: Component, input: string, signal?: AbortSignal) {
  const args = (code: string) => [
    "--input-type=module",
    "--eval",
    HARNESS,
    pathToFileURL(join(code, component.main)).href,
  ];
  const { answer, exceededLimit, code, stderr } = await runConfined(component, args, {
    input,
    signal,
  });
  const given = parseJsonObject(answer);
  if (given) return { value: given.error ?? given.value, isError: "error" in given };
  const why = exceededLimit ?? `it ended with code ${code}. ${stderr.trim().slice(-300)}`.trim();
  throw new UnansweredError(`${component.name} gave no answer: ${why}`.replace(/\.?$/, "."));
}

/**
 * Wraps a component as a tool, which runs in a confined child process. `isInstalled` is asked
 * before each call, since another process may have removed or replaced the component.
 */
export const createComponentTool = (
  component: Component,
  version: string,
  isInstalled: () => Promise<boolean>,
): Tool => ({
  name: component.name,
  description: component.description,
  inputSchema: component.input,
  source: `code:${version}`,
  idempotent: component.idempotent,
  // Longer than the component's own limit, which then fires first and gives a clearer message.
  timeoutMs: component.seconds * 1000 + 10_000,
  validate: compileSchema(component.input),
  async call(args, { signal }) {
    if (await isInstalled()) return callComponent(component, JSON.stringify(args), signal);
    throw new Error(
      `${component.name} ${version} has been removed or replaced, so it did not run.`,
    );
  },
});
