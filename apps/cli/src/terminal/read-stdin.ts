import { coreFault } from "@keelson/core-contracts";

/** All of stdin. Reading stops at the limit, since a pipe may have no end. */
export async function readStdin(maxMib: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxMib * 1024 * 1024)
      throw coreFault("input_too_large", `The input on stdin may be at most ${maxMib} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
