// A Chat Completions server that answers at once. The model's name says with what.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

const usage = { prompt_tokens: 70, completion_tokens: 30, total_tokens: 100 };
const CALLS = {
  read: (turn) => ({ name: "weather", arguments: JSON.stringify({ city: `Town ${turn}` }) }),
  mail: () => ({ name: "send_mail", arguments: '{"to":"kit@example.com","body":"It rains."}' }),
};
let replies = 0;

createServer(async (request, response) => {
  const { model, messages, stream } = await json(request);
  replies += 1;
  const envelope = { id: `chatcmpl-${replies}`, created: 1, model };
  const called = CALLS[model]?.(messages.length);
  const finish_reason = called ? "tool_calls" : "stop";
  const said = called
    ? {
        content: null,
        tool_calls: [{ index: 0, id: `call_${replies}`, type: "function", function: called }],
      }
    : { content: "It rains. " };
  if (!stream) {
    const choices = [{ index: 0, message: { role: "assistant", ...said }, finish_reason }];
    response.setHeader("content-type", "application/json");
    return response.end(JSON.stringify({ ...envelope, object: "chat.completion", choices, usage }));
  }

  const send = (delta, finish_reason = null) =>
    response.write(
      `data: ${JSON.stringify({ ...envelope, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
    );
  response.setHeader("content-type", "text/event-stream");
  send({ role: "assistant" });
  for (let sent = 0; sent < (model === "slow" ? 200 : 10); sent += 1) {
    send(said);
    if (model === "slow") await setTimeout(50);
  }
  send({}, finish_reason);
  response.end("data: [DONE]\n\n");
}).listen(Number(process.argv[2]), "127.0.0.1");
