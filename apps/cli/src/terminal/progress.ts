import type { OperationContext, Progress } from "@keelson/core-contracts";
import { counted } from "./layout.js";

const BAR_WIDTH = 24;

function lineFor({ task, done, total, counts }: Progress): string {
  if (counts) return `${task}: ${counted(counts)}…`;
  if (done === undefined || !total) return `${task}…`;
  const filled = Math.floor((BAR_WIDTH * done) / total);
  return `${task} [${"#".repeat(filled).padEnd(BAR_WIDTH)}] ${Math.floor((100 * done) / total)}%`;
}

/** Tells on stderr how far long work has come: in place on a terminal, and seldom in a log. */
export async function withProgress<Result>(
  work: (onProgress: OperationContext["onProgress"]) => Promise<Result>,
) {
  const { stderr } = process;
  const clear = stderr.isTTY ? "\r\x1b[K" : "";
  const began = performance.now();
  let last = began;
  try {
    return await work((progress) => {
      if (performance.now() - last < (stderr.isTTY ? 100 : 5000)) return;
      last = performance.now();
      stderr.write(`${clear}${lineFor(progress)}${stderr.isTTY ? "" : "\n"}`);
    });
  } finally {
    if (last !== began) stderr.write(clear);
  }
}
