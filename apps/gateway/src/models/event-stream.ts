import type { Sent } from "@keelson/inference";

/** Well inside the time after which clients and load balancers give up on a silent stream. */
const KEEP_ALIVE_MS = 15_000;

const encoded = ({ event, data }: Sent) =>
  Buffer.from(`${event ? `event: ${event}\n` : ""}data: ${data}\n\n`);

/** Reads no faster than the client does. `abort` is called if the client leaves. */
export function eventStream(
  events: AsyncIterable<Sent> | Iterable<Sent>,
  abort: () => void,
  onError: (error: unknown) => void,
) {
  const source = (async function* () {
    yield* events;
  })();
  let timer: NodeJS.Timeout | undefined;
  let isOpen = true;
  let resolve = () => {};
  const ended = new Promise<void>((given) => {
    resolve = given;
  });

  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      timer = setInterval(
        () => stream.enqueue(Buffer.from(": waiting\n\n")),
        KEEP_ALIVE_MS,
      ).unref();
    },
    async pull(stream) {
      const next = await source.next().catch(onError);
      if (!isOpen) return;
      if (next && !next.done) return stream.enqueue(encoded(next.value));
      clearInterval(timer);
      stream.close();
      resolve();
    },
    async cancel() {
      isOpen = false;
      clearInterval(timer);
      abort();
      await source.return().catch(onError);
      resolve();
    },
  });
  return { body, ended };
}
