import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

/** Starts Node. `output` fills as it runs, and the process is killed when the test ends. */
export function startNode(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));

  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([code, signal]) => ({ ...output, code, signal }));
  return { child, output, ended };
}

export function runNode(args, { input = "", ...options } = {}) {
  const { child, ended } = startNode(args, options);
  child.stdin.end(input);
  return ended;
}
