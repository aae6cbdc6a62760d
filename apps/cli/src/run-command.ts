import { getErrorCode } from "@keelson/core-contracts";
import { createProgram } from "./program.js";
import { reportFailure } from "./terminal/report.js";

/** By then a server has started, and V8 has not yet dropped the code that did that. */
const STARTED_MS = 5000;

/** Runs the command in `process.argv`. `onUsed` is given its name once it has ended or run for a while. */
export async function runCommand(onUsed: (name: string) => void): Promise<void> {
  // EPIPE only means that the reader has closed the pipe, as `head` does.
  process.stdout.on("error", (error) => {
    if (getErrorCode(error) !== "EPIPE") process.exitCode = reportFailure(error);
  });

  // The first signal asks for an orderly stop. Its listener is then gone, so a second one ends the process.
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort());

  let used = "help";
  const timer = setTimeout(() => onUsed(used), STARTED_MS).unref();
  try {
    await createProgram(interrupted.signal)
      .hook("preAction", (program) => {
        used = program.args[0] ?? used;
      })
      .parseAsync();
  } catch (error) {
    const exitCode = reportFailure(error);
    process.exitCode = interrupted.signal.aborted ? 130 : exitCode;
    if (exitCode !== 0) used = "failure";
  }
  clearTimeout(timer);
  onUsed(used);
}
