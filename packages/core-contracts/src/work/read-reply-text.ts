/**
 * Reads the body of a reply to `fetch`. It rejects, and lets go of the connection, if the body has
 * more than `maxBytes` or is still arriving when `signal` aborts.
 */
export async function readReplyText(
  { body }: Response,
  maxBytes: number,
  signal: AbortSignal,
): Promise<string> {
  const decoder = new TextDecoder();
  let [text, bytes] = ["", 0];
  const write = (chunk: Uint8Array) => {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new RangeError(`its reply has over ${maxBytes} bytes`);
    text += decoder.decode(chunk, { stream: true });
  };
  await body?.pipeTo(new WritableStream({ write }), { signal });
  return text + decoder.decode();
}
