import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const RUNNER = fileURLToPath(new URL("processes/command-runner.js", import.meta.url));
const END_MARK = randomUUID();
const ENDED = new RegExp(`${END_MARK}(\\d+)\n`);

/** Runners that wait for a command. Each exits when this process does. */
const idle = [];

function startRunner(bin) {
  const folder = join(dirname(bin), "../dist");
  const child = fork(RUNNER, [folder, END_MARK], { cwd: tmpdir(), execArgv: [], silent: true });
  child.stdin.end();
  return { child, closed: once(child, "close") };
}

/** What one command wrote, and its exit code, unless the runner exited with it. */
function readToEndMark(stream) {
  return new Promise((resolve) => {
    let text = "";
    const finish = (result) => {
      stream.off("data", onData).off("close", onClose);
      resolve(result);
    };
    const onClose = () => finish({ text });
    const onData = (more) => {
      text += more;
      const mark = ENDED.exec(text);
      if (mark) finish({ text: text.slice(0, mark.index), code: Number(mark[1]) });
    };
    stream.setEncoding("utf8").on("data", onData).on("close", onClose);
  });
}

/**
 * Like `runNode` on the built command, with input only for a hook, in a process that has run it before, since
 * loading the bundle takes most of a command's time. Output, folder and variables are all real.
 */
export async function runInReusedProcess([bin, ...args], { cwd, env, input }) {
  const runner = idle.pop() ?? startRunner(bin);
  const { child, closed } = runner;
  let isRunning = true;
  onTestFinished(() => void (isRunning && child.kill("SIGKILL")));

  const output = Promise.all([child.stdout, child.stderr].map(readToEndMark));
  child.send({
    argv: [process.execPath, bin, ...args],
    cwd,
    input,
    env: { ...process.env, ...env },
  });
  const [stdout, stderr] = await output;
  const [code, signal] = stdout.code === undefined ? await closed : [stdout.code, null];
  isRunning = false;
  if (stdout.code !== undefined) idle.push(runner);
  return { stdout: stdout.text, stderr: stderr.text, code, signal };
}
