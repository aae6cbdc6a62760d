import type { OperationContext } from "@keelson/core-contracts";
import { counted } from "./layout.js";

/** Tells on stderr how far long work has come: in place on a terminal, and seldom in a log. */
export async function withProgress<Result>(
  work: (onProgress: OperationContext["onProgress"]) => Promise<Result>,
) {
  const { stderr } = process;
  const clear = stderr.isTTY ? "\r\x1b[K" : "";
  const began = performance.now();
  let last = began;
  try {
    return await work((counts) => {
      if (performance.now() - last < (stderr.isTTY ? 200 : 5000)) return;
      last = performance.now();
      stderr.write(`${clear}Read ${counted(counts)}…${stderr.isTTY ? "" : "\n"}`);
    });
  } finally {
    if (last !== began) stderr.write(clear);
  }
}
