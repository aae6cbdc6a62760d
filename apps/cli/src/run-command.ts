import { codeOf } from "@keelson/core-contracts";
import { createProgram } from "./program.js";
import { report } from "./terminal/report.js";

// Whoever was reading has left, as `head` does.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") process.exitCode = report(error);
});

// The first signal asks for an orderly stop. With its listener gone, a second one ends the process.
const interrupted = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort());

try {
  await createProgram(interrupted.signal).parseAsync();
} catch (error) {
  const exitCode = report(error);
  process.exitCode = interrupted.signal.aborted ? 130 : exitCode;
}
