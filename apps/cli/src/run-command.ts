import { getErrorCode } from "@keelson/core-contracts";
import { createProgram } from "./program.js";
import { reportFailure } from "./terminal/report.js";

// EPIPE only means that the reader has closed the pipe, as `head` does.
process.stdout.on("error", (error) => {
  if (getErrorCode(error) !== "EPIPE") process.exitCode = reportFailure(error);
});

// The first signal asks for an orderly stop. Its listener is then gone, so a second one ends the process.
const interrupted = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort());

try {
  await createProgram(interrupted.signal).parseAsync();
} catch (error) {
  const exitCode = reportFailure(error);
  process.exitCode = interrupted.signal.aborted ? 130 : exitCode;
}
