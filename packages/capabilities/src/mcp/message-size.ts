/** The limit of the SDK's own clients over stdio, so that no server that works with them is cut off. */
export const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

export const TOO_LARGE = "it sent a message of over 10 MiB";

const [LF, CR] = [10, 13];

/**
 * Returns a stream that passes a body through, and fails at a message that is too large. In an
 * event stream, a blank line ends each message.
 */
export function limitMessages(isEventStream: boolean, maxBytes = MAX_MESSAGE_BYTES) {
  let [bytes, isLineEmpty, last] = [0, true, 0];

  function countEvents(chunk: Uint8Array) {
    for (let at = 0; at < chunk.length && bytes <= maxBytes; at += 1) {
      const byte = chunk[at] ?? 0;
      const endsLine = byte === LF || byte === CR;
      if (!endsLine) bytes += 1;
      else if (isLineEmpty && !(byte === LF && last === CR)) bytes = 0;
      isLineEmpty = endsLine;
      last = byte;
    }
  }

  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (isEventStream) countEvents(chunk);
      else bytes += chunk.length;
      if (bytes > maxBytes) throw new Error(TOO_LARGE);
      controller.enqueue(chunk);
    },
  });
}
