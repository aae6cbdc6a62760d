import { Fault, pause } from "@keelson/core-contracts";
import type { ServerSentEvent } from "@keelson/model-proxy";
import type { Keelson, OutputOf } from "@keelson/runtime";
import type { Handler } from "hono";
import type { GatewayEnv } from "../env.js";
import { createEventStream, STREAM_HEADERS } from "../event-stream.js";
import type { GatewayOptions } from "../options.js";

const POLL_MS = 250;
const FIELD = "data.";

/** `?type=order.placed&data.status=paid`, as the operation's input. */
function parseFilter(query: Record<string, string>) {
  const entries = Object.entries(query);
  const fields = entries.flatMap(([name, value]) =>
    name.startsWith(FIELD) ? [[name.slice(FIELD.length), value]] : [],
  );
  return {
    ...Object.fromEntries(entries.filter(([name]) => !name.startsWith(FIELD))),
    fields: Object.fromEntries(fields),
  };
}

/** Streams each event as any process stores it. A client that reconnects with its last event's id misses none. */
export const createLiveFeed =
  (keelson: Keelson, { onError, stopping }: GatewayOptions): Handler<GatewayEnv> =>
  async (context) => {
    const { req } = context;
    const filter = parseFilter(req.query());
    // Each page is an operation of its own, so a revoked key or a demotion ends the feed.
    const pageAfter = (after?: string) =>
      keelson.as(context.var.caller).eventsFeed({ ...filter, after });

    const left = new AbortController();
    async function* events(first: OutputOf<"eventsFeed">): AsyncIterable<ServerSentEvent> {
      try {
        for (
          let page = first;
          !left.signal.aborted && !stopping?.aborted;
          page = await pageAfter(page.cursor)
        ) {
          yield* page.events.map(({ event, cursor }) => ({
            id: cursor,
            data: JSON.stringify(event),
          }));
          if (page === first) yield { event: "ready", id: page.cursor, data: "{}" };
          if (!page.hasMore) await pause(POLL_MS, left.signal);
        }
      } catch (error) {
        if (!(error instanceof Fault) || error.kind === "internal") throw error;
        yield { event: "fault", data: JSON.stringify({ code: error.code, detail: error.message }) };
      }
    }

    const first = await pageAfter(req.header("last-event-id") || req.query("after"));
    const { body, ended } = createEventStream(events(first), () => left.abort(), onError);
    context.set("ended", ended);
    return new Response(body, { headers: STREAM_HEADERS });
  };
