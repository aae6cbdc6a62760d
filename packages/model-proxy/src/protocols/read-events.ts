import { createParser } from "eventsource-parser";
import type { Sent } from "./protocol.js";

/** Server-sent events, wherever the text was split. */
export async function* readEvents(texts: AsyncIterable<string>): AsyncIterable<Sent> {
  const events: Sent[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => void events.push({ event, data }) });
  for await (const text of texts) {
    parser.feed(text);
    yield* events.splice(0);
  }
  // Some servers end the last event with the connection.
  parser.feed("\n\n");
  yield* events;
}
