import { createParser } from "eventsource-parser";
import type { ServerSentEvent } from "./protocol.js";

/** Server-sent events, wherever the text was split. */
export async function* readEvents(texts: AsyncIterable<string>): AsyncIterable<ServerSentEvent> {
  const events: ServerSentEvent[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => void events.push({ event, data }) });
  for await (const text of texts) {
    parser.feed(text);
    yield* events.splice(0);
  }
  // Some servers end the last event with the connection.
  parser.feed("\n\n");
  yield* events;
}
