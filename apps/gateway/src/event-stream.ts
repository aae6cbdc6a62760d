import { cutText } from "@keelson/core-contracts";
import type { ServerSentEvent } from "@keelson/model-proxy";

/** Well inside the time after which clients and load balancers give up on a silent stream. */
const KEEP_ALIVE_MS = 15_000;

/** Buffered events are written at once when they exceed this many characters. */
const MAX_GATHERED = 16_384;

/** `x-accel-buffering` keeps nginx from buffering the events. */
export const STREAM_HEADERS = { "content-type": "text/event-stream", "x-accel-buffering": "no" };

/** An event's text in pieces, so that a long one is never copied whole. */
function* encodeEvent({ event, id, data }: ServerSentEvent) {
  let head = `${event ? `event: ${event}\n` : ""}${id ? `id: ${id}\n` : ""}data: `;
  let rest = data;
  while (rest.length > MAX_GATHERED) {
    const piece = cutText(rest, MAX_GATHERED);
    yield head + piece;
    [head, rest] = ["", rest.slice(piece.length)];
  }
  yield `${head}${rest}\n\n`;
}

/**
 * Encodes events as a server-sent event stream. It reads them no faster than the client does, and
 * writes events that arrive together in one chunk. `abort` is called if the client disconnects.
 */
export function createEventStream(
  events: AsyncIterable<ServerSentEvent> | Iterable<ServerSentEvent>,
  abort: () => void,
  onError: (error: unknown) => void,
) {
  let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  let onRoom = () => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      stream = controller;
    },
    pull: () => onRoom(),
    cancel() {
      stream = undefined;
      abort();
      onRoom();
    },
  });

  let gathered = "";
  function flush() {
    if (gathered) stream?.enqueue(Buffer.from(gathered));
    gathered = "";
  }

  async function pump() {
    let isInEvent = false;
    const timer = setInterval(
      () => isInEvent || gathered || stream?.enqueue(Buffer.from(": waiting\n\n")),
      KEEP_ALIVE_MS,
    ).unref();
    try {
      for await (const event of events) {
        isInEvent = true;
        for (const piece of encodeEvent(event)) {
          if (!gathered) setImmediate(flush);
          gathered += piece;
          if (gathered.length >= MAX_GATHERED) flush();
          if (stream && (stream.desiredSize ?? 0) < 0)
            await new Promise<void>((resolve) => {
              onRoom = resolve;
            });
        }
        isInEvent = false;
        if (!stream) break;
      }
    } catch (error) {
      onError(error);
    }
    clearInterval(timer);
    flush();
    stream?.close();
  }
  return { body, ended: pump() };
}
