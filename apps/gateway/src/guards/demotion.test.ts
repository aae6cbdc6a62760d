import { expect, it } from "vitest";
import { ASKING, openGateway } from "../testing/open-gateway.ts";

async function readUntil(reader, wanted) {
  let text = "";
  while (!text.includes(wanted)) {
    const { value, done } = await reader.read();
    if (done) break;
    text += Buffer.from(value);
  }
  return text;
}

it("ends a model's stream and a live feed when their caller is demoted", async () => {
  const { keelson, url, post } = await openGateway([{ text: "Live", upTo: 2, andThen: () => {} }]);
  const { key } = await keelson.keyCreate({ name: "Ana", profile: "owner" });
  const headers = { authorization: `Bearer ${key}` };
  const path = "/v1/chat/completions";
  const stream = (
    await post(path, { ...ASKING[path], stream: true }, { headers })
  ).body.getReader();
  const feed = (await fetch(`${url}/v1/events/stream`, { headers })).body.getReader();
  await readUntil(stream, "data:");
  await readUntil(feed, "ready");

  await keelson.entityDemote({ entity: "Ana" });
  expect(await readUntil(stream, "never")).toContain("access_lost");
  expect(await readUntil(feed, "never")).toMatch(/event: fault/);
  expect((await fetch(`${url}/metrics`, { headers })).status).toBe(403);
});

it("does not go on from a reply that the provider made with wider access", async () => {
  const { keelson, post } = await openGateway(() => ({ text: "Hello." }));
  const path = "/v1/responses";
  const { id } = await (await post(path, ASKING[path])).json();
  const goOn = async () => (await post(path, { ...ASKING[path], previous_response_id: id })).status;

  expect(await goOn()).toBe(200);
  await keelson.entityGrant({ entity: "app", domains: ["code"] });
  expect(await goOn()).toBe(403);
});
