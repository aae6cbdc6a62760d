/** Reads stdin until it ends or is over the limit, since a pipe may have no end. */
export async function collectStdin(maxMib: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxMib * 1024 * 1024) break;
  }
  return Buffer.concat(chunks);
}
