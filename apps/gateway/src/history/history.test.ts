import { randomUUID } from "node:crypto";
import { Message, SendMessageRequest } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { CloudEvent, emitterFor, HTTP, httpTransport, Mode } from "cloudevents";
import { describe, expect, it } from "vitest";
import { openGateway } from "../testing/open-gateway.ts";

const status = (fields) => ({
  specversion: "1.0",
  id: randomUUID(),
  source: "app://app",
  type: "core.operation.status",
  data: { status: "ok" },
  ...fields,
});
const as = (type, more) => ({ headers: { "content-type": type, ...more } });
const BATCH = as("application/cloudevents-batch+json");

describe("CloudEvents", () => {
  it.each([Mode.BINARY, Mode.STRUCTURED])(
    "takes the official client's events, and gives back ones that it reads, in %s mode",
    async (mode) => {
      const { url, key, keelson } = await openGateway();
      const sent = new CloudEvent(
        status({
          schemaversion: 1,
          correlationid: "c1",
          sessionid: "s1",
          data: { status: "på vei" },
        }),
      );
      const emit = emitterFor(httpTransport(`${url}/v1/events`), { mode });
      const outcomeOf = async (event) =>
        JSON.parse((await emit(event, { headers: { authorization: `Bearer ${key}` } })).body)
          .events[0].outcome;
      expect(await outcomeOf(sent)).toBe("stored");

      const { events } = await keelson.eventsSearch({ session: "s1", correlation: "c1" });
      const [read] = HTTP.toEvent({ headers: BATCH.headers, body: JSON.stringify(events) });
      expect(read.toJSON()).toMatchObject({ id: sent.id, time: sent.time, data: sent.data });
      expect([read.validate(), await outcomeOf(read)]).toEqual([true, "duplicate"]);
    },
  );

  it("reads a content type in any case, decodes a header once, and takes text, base64 and 64 KiB", async () => {
    const { post, keelson } = await openGateway();
    await keelson.appsRegister({
      app: "app",
      schemas: [{ type: "line", schema: { type: "string" } }],
    });
    const headers = {
      "ce-specversion": "1.0",
      "ce-id": "1",
      "ce-source": "app://app",
      "ce-type": "line",
      "ce-subject": '"%E2%82%AC \\"5%2525"',
    };
    await post("/v1/events", "Plain.", as("text/plain", headers));
    const events = [
      status({ data: undefined, data_base64: btoa('{"status":"b"}') }),
      status({ type: "line", data: "x".repeat(65_536) }),
    ];
    await post(
      "/v1/events",
      events,
      as("Application/CloudEvents-Batch+JSON; charset=utf-8", { "x-keelson-project": "p" }),
    );

    expect((await keelson.eventsSearch()).events).toMatchObject([
      { subject: '€ "5%25', data: "Plain.", datacontenttype: "text/plain" },
    ]);
    expect((await keelson.eventsSearch({ project: "p" })).events).toMatchObject([
      { type: "line" },
      { data: { status: "b" } },
    ]);
  });

  it.each([
    [
      [status(), status({ session_id: "s" })],
      BATCH,
      /events\[1\]: session_id is no attribute's name/,
    ],
    [[status({ specversion: "0.3" })], BATCH, /specversion/],
    [[status({ source: "https://example.com" })], BATCH, /app:\/\/ID/],
    [[status({ data_base64: "e30=" })], BATCH, /cannot go with data/],
    [[status({ data: { status: "x".repeat(300_000) } })], BATCH, /256 KiB/],
    [Array(1001).fill(status()), BATCH, /1,?000/],
    ['[{"data":{"id":12345678901234567891}}]', BATCH, /kept exactly/],
    ["[", BATCH, /not valid JSON/],
    [status(), BATCH, /Send a list/],
    [status(), as("application/json"), /application\/cloudevents\+json/],
    ["{}", as("application/json", { "ce-specversion": "1.0", "ce-subject": "%C0%A0" }), /UTF-8/],
    [
      "{}",
      as("application/json", { "ce-specversion": "1.0", "ce-datacontenttype": "a/b" }),
      /not allowed/,
    ],
  ])("refuses a request, and stores nothing of it: %#", async (body, options, detail) => {
    const { post, keelson } = await openGateway();
    expect((await (await post("/v1/events", body, options)).json()).detail).toMatch(detail);
    expect((await keelson.eventsCount()).count).toBe(0);
  });
});

it("feeds events live, resumes from the last id, and ends when its key is revoked", async () => {
  const { url, post, keelson } = await openGateway();
  const reader = await keelson.keyCreate({ name: "reader", profile: "auditor" });
  async function follow(headers) {
    const { body } = await fetch(`${url}/v1/events/stream?data.status=ok`, {
      headers: { "x-api-key": reader.key, ...headers },
    });
    const chunks = body.pipeThrough(new TextDecoderStream()).values();
    let text = "";
    return async (wanted) => {
      while (!text.includes(wanted)) text += (await chunks.next()).value ?? wanted;
      return text;
    };
  }
  const live = await follow();
  await live("event: ready");
  await post(
    "/v1/events",
    [
      status({ id: "first" }),
      status({ id: "other", data: { status: "no" } }),
      status({ id: "last" }),
    ],
    BATCH,
  );
  const text = await live('"last"');
  expect(text).not.toContain("other");

  const resumed = await follow({ "last-event-id": /id: (\S+)\ndata: .*"first"/.exec(text)[1] });
  expect(await resumed("event: ready")).toMatch(/^id: \S+\ndata: .*"last"/);
  await keelson.keyRevoke({ id: reader.id });
  expect(await live("key_invalid")).toContain("event: fault");
});

describe("A2A", () => {
  const asking = (...parts) =>
    SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: "ROLE_USER", contextId: "c1", parts },
    });

  it("answers the official client, which finds it by its card", async () => {
    const { url, key, keelson } = await openGateway();
    const { id } = await keelson.remember({ text: "We deploy on Tuesdays.", project: "p" });
    const client = await new ClientFactory().createFromUrl(url);
    const options = { serviceParameters: { authorization: `Bearer ${key}` } };
    const question = { text: "When do we deploy?" };

    expect(
      Message.toJSON(
        await client.sendMessage(asking(question, { data: { project: "p" } }), options),
      ),
    ).toMatchObject({
      role: "ROLE_AGENT",
      contextId: "c1",
      parts: [
        { text: expect.stringContaining("Tuesdays") },
        { data: { route: "local", claims: [{ citations: [{ id }] }] } },
      ],
    });
    for await (const { payload } of client.sendMessageStream(asking(question), options))
      expect(payload.value.parts[0].content.value).toBe("Not known.");
    await expect(client.sendMessage(asking(question))).rejects.toThrow(/401/);
  });

  it.each([
    [
      { method: "SendMessage", params: { message: { messageId: "1", parts: [{ text: "Hi?" }] } } },
      {},
      -32009,
    ],
    [{ method: "GetTask", params: { id: "t" } }, undefined, -32001],
    [
      { method: "SendStreamingMessage", params: { message: { messageId: "1" } } },
      undefined,
      -32004,
    ],
    [
      {
        method: "SendMessage",
        params: { message: { messageId: "1", parts: [{ url: "file:///x" }] } },
      },
      undefined,
      -32005,
    ],
    [
      { method: "SendMessage", params: { message: { messageId: "1", parts: [] } } },
      undefined,
      -32602,
    ],
    [{ method: "message/send", params: {} }, undefined, -32601],
  ])("answers %j with A2A's own error", async (request, headers, code) => {
    const { post } = await openGateway();
    const response = await post(
      "/a2a",
      { jsonrpc: "2.0", id: 7, ...request },
      { headers: headers ?? { "a2a-version": "1.0" } },
    );
    expect(await response.json()).toMatchObject({ id: 7, error: { code } });
  });
});
