import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { ExpansionLimit } from "./expansion-limit.js";

type Bytes = AsyncIterable<Uint8Array>;

/** The ending of a single compressed file. Codex compresses its older sessions with Zstandard. */
export const COMPRESSED_NAME = /\.(gz|zst)$/i;

/** What `zstd -19` needs. The decoder moves its whole window for each block. */
const MAX_WINDOW_BYTES = 8 * 1024 * 1024;
/** Four bytes can stand for a block of 128 KiB, and all that one piece gives is held in memory. */
const PIECE_BYTES = 1024;

/**
 * Returns a function that opens a compressed file. Such a file need not declare its size, so it is
 * first unpacked once to count. That is far cheaper than parsing it.
 */
export function createDecompressor(
  { path, size, read }: { path: string; size(): Promise<number>; read(): Bytes },
  limit: ExpansionLimit,
): () => Promise<Bytes> {
  const decompress = (): Bytes =>
    /\.gz$/i.test(path) ? pipeline(read(), createGunzip(), () => {}) : readZstandard(read());
  async function measure() {
    limit.count({ compressed: await size() });
    for await (const { length } of decompress()) limit.count({ expanded: length });
  }
  let measured: Promise<void> | undefined;
  return () => {
    measured ??= measure();
    return measured.then(decompress);
  };
}

/** Node has no Zstandard of its own before 22.15. */
async function* readZstandard(compressed: Bytes): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import("fzstd");
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => {
    // It has no option to limit the window that a frame asks for.
    const { s: frame } = decoder as unknown as { s?: { w?: Uint8Array } };
    if ((frame?.w?.length ?? 0) > MAX_WINDOW_BYTES)
      throw new Error("it needs a window of over 8 MiB. Unpack it first.");
    blocks.push(block);
  });
  for await (const bytes of compressed)
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      decoder.push(bytes.subarray(at, at + PIECE_BYTES));
      yield* blocks.splice(0);
    }
  decoder.push(new Uint8Array(), true);
  yield* blocks;
}
