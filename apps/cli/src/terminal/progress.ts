import type { OperationContext, Progress } from "@keelson/core-contracts";
import { formatCounts } from "./layout.js";

const BAR_WIDTH = 24;

function formatProgress({ task, done, total, counts }: Progress): string {
  if (counts) return `${task}: ${formatCounts(counts)}…`;
  if (done === undefined || !total) return `${task}…`;
  const filled = Math.floor((BAR_WIDTH * done) / total);
  return `${task} [${"#".repeat(filled).padEnd(BAR_WIDTH)}] ${Math.floor((100 * done) / total)}%`;
}

/**
 * Shows the progress of long work on stderr: redrawn in place on a terminal, and otherwise as a
 * line every five seconds.
 */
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
      stderr.write(`${clear}${formatProgress(progress)}${stderr.isTTY ? "" : "\n"}`);
    });
  } finally {
    if (last !== began) stderr.write(clear);
  }
}
