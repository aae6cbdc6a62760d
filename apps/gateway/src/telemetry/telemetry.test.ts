import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { expect, it, vi } from "vitest";
import { ASKING, openGateway } from "../testing/open-gateway.ts";

it("counts, logs and traces a request, with none of its words and no key", async () => {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({
    spanProcessors: [new SimpleSpanProcessor(exporter)],
  }).getTracer("test");
  const calls = [{ name: "weather", arguments: { city: "Zanzibar" } }, { name: "wipe" }];
  const { url, key, post, served } = await openGateway(
    [{ text: "Zanzibar", calls }],
    {},
    { tracer },
  );
  const [traceId, spanId] = ["a".repeat(32), "b".repeat(16)];

  const body = { model: "m", stream: true, messages: [{ role: "user", content: "Zanzibar?" }] };
  const response = await post("/v1/messages?Zanzibar", body, {
    headers: { traceparent: `00-${traceId}-${spanId}-01` },
  });
  await response.text();
  await post("/v1/Zanzibar", {});
  await vi.waitFor(() => expect(served).toHaveLength(2));
  const metrics = await (await fetch(`${url}/metrics`, { headers: { "x-api-key": key } })).text();
  const [inner, outer] = exporter.getFinishedSpans();

  expect(served[0]).toMatchObject({
    requestId: response.headers.get("x-keelson-request"),
    run: response.headers.get("x-keelson-run"),
    route: "/v1/messages",
    status: 200,
    model: { provider: "up", verdicts: ["allow", "deny"] },
  });
  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      'keelson_http_requests_total{route="/v1/messages",status="200"} 1',
      'keelson_model_tokens_total{provider="up",direction="input"} 70',
      'keelson_model_token_parts_total{provider="up",part="cache_read"} 50',
      'keelson_verdicts_total{verdict="deny"} 1',
    ]),
  );
  expect(outer).toMatchObject({
    name: "POST /v1/messages",
    parentSpanContext: { traceId, spanId },
  });
  expect(inner).toMatchObject({
    name: "chat m",
    parentSpanContext: { spanId: outer.spanContext().spanId },
    attributes: {
      "gen_ai.provider.name": "anthropic",
      "gen_ai.usage.input_tokens": 70,
      "gen_ai.usage.output_tokens": 30,
      "gen_ai.usage.cache_read.input_tokens": 50,
    },
  });
  const spans = exporter.getFinishedSpans().map(({ name, attributes }) => [name, attributes]);
  expect(JSON.stringify([served, metrics, spans])).not.toMatch(
    new RegExp(`Zanzibar|${key}|sk-upstream`),
  );
  expect((await fetch(`${url}/metrics`)).status).toBe(401);
});

it("shows a key the counts of its own projects alone, and an end user none", async () => {
  const { url, key, keelson, post, served } = await openGateway(() => ({ text: "Hi." }));
  const [path, body] = Object.entries(ASKING)[0];
  for (const project of ["shop", "clinic", "clinic", "home"])
    await post(path, body, { headers: { "x-keelson-project": project } });
  await post("/v1/recall", { query: "Hi", project: "clinic" });
  await vi.waitFor(() => expect(served).toHaveLength(5));
  const scrape = (headers) => fetch(`${url}/metrics`, { headers });
  async function read(projects) {
    const own = await keelson.keyCreate({ name: "scraper", profile: "read-only", projects });
    const text = await (await scrape({ "x-api-key": own.key })).text();
    return [/direction="input"} (\d+)/.exec(text)?.[1], text.includes("/v1/recall")];
  }

  expect([
    await read(),
    await read(["shop"]),
    await read(["shop", "home"]),
    await read(["new"]),
  ]).toEqual([
    ["280", true],
    ["70", false],
    ["140", false],
    [undefined, false],
  ]);
  expect((await scrape({ "x-api-key": key, "x-keelson-end-user": "u1" })).status).toBe(403);
});
