import { join } from "node:path";
import { getErrorMessage } from "@keelson/core-contracts";
import type { Component } from "./component.js";
import { callComponent } from "./component-tool.js";
import { runConfined } from "./run-confined.js";

/** How many of a component's tests passed, or why the component failed. */
export type ComponentTestResult =
  | { readonly passed: true; readonly tests: number }
  | { readonly passed: false; readonly reason: string; readonly output?: string };

/** Whether a component's file is a test that `testComponent` runs. */
export const isTestFile = ({ path }: { path: string }) => /\.test\.[cm]?js$/.test(path);

/**
 * Runs a component's `node:test` files under the component's own limits. To pass, at least one test
 * must run, and none may fail.
 */
export async function testComponent(
  component: Component,
  signal?: AbortSignal,
): Promise<ComponentTestResult> {
  const loaded = await callComponent(component, "", signal).catch((error) => ({
    value: getErrorMessage(error),
    isError: true,
  }));
  signal?.throwIfAborted();
  if (loaded.isError)
    return { passed: false, reason: `${component.main} does not load: ${loaded.value}` };

  let tests = 0;
  for (const { path } of component.files.filter(isTestFile)) {
    const args = (code: string) => ["--test-reporter=tap", join(code, path)];
    const { code, stdout, stderr, exceededLimit } = await runConfined(component, args, { signal });
    const count = (word: string) =>
      Number([...stdout.matchAll(new RegExp(`^# ${word} (\\d+)$`, "gm"))].at(-1)?.[1]);
    if (exceededLimit || code !== 0 || count("fail") !== 0 || count("cancelled") !== 0) {
      const why = exceededLimit
        ? `was stopped, since ${exceededLimit}`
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
