import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A Chat Completions server on loopback that gives these replies in turn. A reply is an assistant
 * message, or a function that writes the response itself.
 */
export async function modelServer(replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const reply = replies[requests.push({ url, headers, body: await json(request) }) - 1];
    if (typeof reply === "function") return reply(response);

    const { finish_reason = reply.tool_calls ? "tool_calls" : "stop", ...message } = reply;
    const choices = [{ index: 0, finish_reason, message: { role: "assistant", ...message } }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 7, completion_tokens: 3 } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, stop };
}
