import { once } from "node:events";
import { createServer } from "node:http";
import { text as read } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { asEvent, REPLIES } from "./provider-replies.ts";

/** A server on loopback, until the test ends. */
export async function httpServer(handle) {
  const server = createServer(async (request, response) => {
    const { url, headers, method } = request;
    await handle({ url, headers, method, text: await read(request), incoming: request }, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}

/**
 * A provider of Chat Completions, Responses and Messages that gives these replies in turn, or what
 * a function makes of each request. A reply is `{ text, calls, cutOff }`, or a function that writes
 * the response itself. A stream's bytes are split at arbitrary points.
 */
export async function modelServer(replies, { models = [{ id: "m", object: "model" }] } = {}) {
  const requests = [];
  const { url, stop } = await httpServer(async ({ incoming: _, ...request }, response) => {
    const json = (value) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(value));
    if (request.method === "GET") return json({ object: "list", data: models });
    const body = JSON.parse(request.text);
    const n = requests.push({ ...request, body });
    const reply = typeof replies === "function" ? replies(body) : replies[n - 1];
    if (typeof reply === "function") return reply(response, body);

    const calls = (reply.calls ?? []).map(({ name, arguments: args = {}, id, ...more }, at) => ({
      ...more,
      id: id ?? `call_${n}_${at}`,
      name,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const replyTo = REPLIES[request.url.split("?")[0]];
    if (!replyTo) return response.writeHead(404).end("{}");
    const { whole, events } = replyTo({ ...reply, calls }, body, n);
    if (!body.stream) return json(whole);

    response.setHeader("content-type", "text/event-stream");
    const bytes = Buffer.from(events.slice(0, reply.upTo).map(asEvent).join(""));
    for (let at = 0, size = n; at < bytes.length; at += size) {
      size = 1 + ((size * 31 + at) % 97);
      response.write(bytes.subarray(at, at + size));
      await setImmediate();
    }
    return reply.andThen ? reply.andThen(response) : response.end();
  });
  return { baseUrl: `${url}/v1`, requests, stop };
}
