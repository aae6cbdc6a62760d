import { join } from "node:path";
import { messageOf } from "@keelson/core-contracts/internal";
import type { Component } from "./component.js";
import { callComponent } from "./component-tool.js";
import { runConfined } from "./confined.js";

export type Tested =
  | { readonly passed: true; readonly tests: number }
  | { readonly passed: false; readonly reason: string; readonly output?: string };

export const isTestFile = ({ path }: { path: string }) => /\.test\.[cm]?js$/.test(path);

/** Runs its `node:test` files as it would itself be run. With no test that passes, it has not passed. */
export async function testComponent(component: Component, signal?: AbortSignal): Promise<Tested> {
  const loaded = await callComponent(component, "", signal).catch((error) => ({
    value: messageOf(error),
    isError: true,
  }));
  signal?.throwIfAborted();
  if (loaded.isError)
    return { passed: false, reason: `${component.main} does not load: ${loaded.value}` };

  let tests = 0;
  for (const { path } of component.files.filter(isTestFile)) {
    const args = (code: string) => ["--test-reporter=tap", join(code, path)];
    const { code, stdout, stderr, over } = await runConfined(component, args, { signal });
    const count = (word: string) =>
      Number([...stdout.matchAll(new RegExp(`^# ${word} (\\d+)$`, "gm"))].at(-1)?.[1]);
    if (over || code !== 0 || count("fail") !== 0 || count("cancelled") !== 0) {
      const why = over
        ? `was stopped, since ${over}`
        : code === 0
          ? "ran no node:test test to its end"
          : "failed";
      const shown = stdout.slice(Math.max(stdout.search(/^\s*not ok /m), 0)) + stderr;
      return {
        passed: false,
        reason: `${path} ${why}.`,
        output: shown.trim().slice(0, 2000) || undefined,
      };
    }
    tests += count("pass");
  }
  if (tests > 0) return { passed: true, tests };
  return {
    passed: false,
    reason: "No test of it ran. Add a node:test file whose name ends in .test.js.",
  };
}
