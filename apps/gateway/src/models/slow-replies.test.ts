import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { modelServer } from "@keelson/test-support";
import { expect, it, onTestFinished } from "vitest";
import { ASKING, openGateway } from "../testing/open-gateway.ts";

const [CHAT, RESPONSES, MESSAGES] = Object.keys(ASKING);
const toEvent = (data) => `data: ${JSON.stringify(data)}\n\n`;
const toChunk = (delta) => toEvent({ choices: [{ index: 0, delta }] });

function trickle(stream, text) {
  const dripping = setInterval(() => stream.write(text), 10);
  stream.on("close", () => clearInterval(dripping)).on("error", () => {});
}

async function openBefore(baseUrl, timeoutMs = 200) {
  const apis = ["chat", "responses", "messages", "embeddings"];
  return openGateway([], { providers: [{ name: "up", baseUrl, apis, timeoutMs, retries: 0 }] });
}

it("gives up on a reply that trickles and gets nowhere, on every route", async () => {
  const { baseUrl } = await modelServer(
    ({ filler }) =>
      (response) =>
        trickle(response, filler),
  );
  const { post } = await openBefore(baseUrl);
  const cases = [
    [CHAT, " "],
    ["/v1/embeddings", " "],
    ["/v1/messages/count_tokens", " "],
    [CHAT, ": still here\n\n", true],
    [CHAT, "d", true],
    [CHAT, toChunk({ role: "assistant", content: "" }), true],
    [MESSAGES, toEvent({ type: "ping" }), true],
    [RESPONSES, toEvent({ type: "keepalive" }), true],
  ];
  await Promise.all(
    cases.map(async ([path, filler, stream]) => {
      const response = await post(path, { ...ASKING[MESSAGES], input: "Hi", filler, stream });
      expect(await response.text(), `${path} ${filler}`).toContain("model_silent");
    }),
  );
});

it("gives up on headers that trickle", async () => {
  const server = createServer((socket) => {
    socket.resume().write("HTTP/1.1 200 OK\r\nx-slow: ");
    trickle(socket, "a");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { post, url, key } = await openBefore(`http://127.0.0.1:${server.address().port}/v1`);
  expect(await (await post(CHAT, ASKING[CHAT])).text()).toContain("model_silent");
  const listing = await fetch(`${url}/v1/models`, { headers: { "x-api-key": key } });
  expect(await listing.text()).toContain("model_silent");
});

it("lets a stream that moves on outlast the timeout, though its call is held back", async () => {
  const { baseUrl } = await modelServer([
    async (response) => {
      const send = (called) =>
        response.write(toChunk({ tool_calls: [{ index: 0, function: called }] }));
      send({ name: "weather", arguments: '{"city":"' });
      for (let sent = 0; sent < 50; sent += 1) await sleep(50, send({ arguments: "a" }));
      send({ arguments: '"}' });
      response.end("data: [DONE]\n\n");
    },
  ]);
  const { post } = await openBefore(baseUrl, 2000);
  expect(await (await post(CHAT, { ...ASKING[CHAT], stream: true })).text()).toContain(
    "a".repeat(50),
  );
});

it("passes on all of a reply that is longer than is kept, and knows it again when it is resent", async () => {
  const piece = "lorem ipsum ".repeat(10_000);
  const { post, keelson } = await openGateway([
    (response) => response.end(`${toChunk({ content: piece }).repeat(25)}data: [DONE]\n\n`),
    { text: "Bye." },
  ]);
  const first = await post(CHAT, { ...ASKING[CHAT], stream: true });
  expect((await first.text()).split(piece)).toHaveLength(26);
  const id = first.headers.get("x-keelson-run");
  expect((await keelson.runsShow({ id })).answer).toHaveLength(2_500_000);

  const resent = [
    { role: "assistant", content: piece.repeat(25) },
    { role: "user", content: "Ta." },
  ];
  const second = await post(CHAT, { model: "m", messages: [...ASKING[CHAT].messages, ...resent] });
  expect(second.headers.get("x-keelson-run")).toBe(id);
  expect((await keelson.runsShow({ id })).events).toBe(7);
});
