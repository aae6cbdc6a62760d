import { expect, it } from "vitest";
import { CLIENTS } from "../testing/clients.ts";
import { openGateway } from "../testing/open-gateway.ts";

const ways = Object.keys(CLIENTS).flatMap((client) =>
  [false, true].map((isStreamed) => ({ client, isStreamed })),
);

it.each(ways)(
  "$client, streamed: $isStreamed, fills a customer's memory once, for their next chat",
  async ({ client, isStreamed }) => {
    const gateway = await openGateway([
      { calls: [{ name: "weather", arguments: { city: "Porto" } }] },
      ...["It rains.", "Noted.", "In Ghent."].map((text) => ({ text })),
    ]);
    const headers = { "x-keelson-end-user": "ana", "x-keelson-memory": "true" };
    const startChat = () => CLIENTS[client](gateway, isStreamed, () => "I live in Faro.");
    const said = ["I live in Porto. Is it raining?", "I moved to Ghent.", "Where do I live?"];

    const say = startChat();
    await say(said[0], headers);
    await say(said[1], headers);
    await startChat()(said[2], headers);

    const { text } = gateway.requests.at(-1);
    expect(text.match(/Porto|Faro|Ghent/g)).toEqual(["Ghent"]);
    const { items } = await gateway.keelson.list({ kind: "message", endUser: "ana" });
    expect(items.map((one) => one.text).reverse()).toEqual(said);
    expect(gateway.errors).toEqual([]);
  },
);

it("stores nothing of a request whose tokens are only counted", async () => {
  const { post, keelson, requests } = await openGateway([
    (response) => response.end('{"input_tokens":9}'),
  ]);
  await keelson.remember({ text: "Collects stamps.", endUser: "ana" });
  const body = { model: "m", messages: [{ role: "user", content: "I live in Porto." }] };
  const headers = { "x-keelson-end-user": "ana", "x-keelson-memory": "true" };
  await post("/v1/messages/count_tokens", body, { headers });

  expect(requests[0].text).toContain("stamps");
  expect((await keelson.list({ kind: "message", endUser: "ana" })).items).toEqual([]);
});
