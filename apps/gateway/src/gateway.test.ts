import { join } from "node:path";
import { createKeelson, operations } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { Validator } from "@seriousme/openapi-schema-validator";
import { describe, expect, it, onTestFinished } from "vitest";
import { createApp, createGateway } from "./gateway.js";

async function open(config = {}, options = {}) {
  const keelson = await createKeelson({ database: join(tempFolder(), "keelson.db"), ...config });
  onTestFinished(() => keelson.close());
  const errors = [];
  const gateway = createGateway(keelson, {
    version: "1",
    onError: (error) => errors.push(error),
    ...options,
  });
  const { key, id } = await keelson.keyCreate({ name: "client", projects: ["default"] });

  const send = async (path, init = {}) => {
    const response = await gateway(new Request(new URL(path, "http://127.0.0.1:7411"), init));
    return {
      status: response.status,
      type: response.headers.get("content-type"),
      retryAfter: response.headers.get("retry-after"),
      body: await response.json(),
    };
  };
  const post = (path, input, headers = { authorization: `Bearer ${key}` }) => {
    const isRaw = typeof input === "string" || Buffer.isBuffer(input);
    return send(path, { method: "POST", headers, body: isRaw ? input : JSON.stringify(input) });
  };
  return { keelson, key, id, errors, send, post };
}

describe("the gateway", () => {
  it("answers /healthz with no key", async () => {
    expect(await (await open()).send("/healthz")).toMatchObject({
      status: 200,
      body: { ok: true },
    });
  });

  it("takes the key from either header, and the origin from the key", async () => {
    const { post, key } = await open();
    await post("/v1/remember", { text: "The port is 80." });

    expect(await post("/v1/recall", { query: "port" }, { "x-api-key": key })).toMatchObject({
      status: 200,
      body: { results: [{ text: "The port is 80.", origin: "agent" }] },
    });
  });

  it.each([
    [400, "invalid_input", "/v1/recall", { query: "x", limit: 0 }, /^limit must be at least 1/],
    [400, "invalid_input", "/v1/recall", "{not json", /must be a JSON object/],
    [400, "invalid_input", "/v1/recall", Buffer.from([0x7b, 0xff]), /must be UTF-8/],
    [
      400,
      "invalid_input",
      "/v1/remember",
      { text: "x", caller: "owner" },
      /^caller is not a known field/,
    ],
    [400, "invalid_input", "/v1/recall", "[".repeat(8e6), /nest at most 128/],
    [403, "scope_denied", "/v1/recall", { query: "x", project: "hr" }, /project hr is closed/],
    [403, "permission_denied", "/v1/key/create", { name: "more" }, /access:manage/],
    [404, "route_not_found", "/v1/import", { path: "." }, /openapi\.json/],
    [404, "route_not_found", "/v1/export", { path: "out" }, /openapi\.json/],
    [413, "input_too_large", "/v1/capture", { text: "x".repeat(9e6) }, /8 MiB/],
    [503, "model_not_configured", "/v1/run", { task: "x" }, /config\.yaml/],
  ])("answers %i %s as a problem on %s, case %#", async (status, code, path, input, detail) => {
    expect(await (await open()).post(path, input)).toMatchObject({
      status,
      type: "application/problem+json",
      body: { status, code, detail: expect.stringMatching(detail) },
    });
  });

  it("refuses a missing, wrong or revoked key", async () => {
    const { post, keelson, id } = await open();
    await keelson.keyRevoke({ id });

    for (const headers of [{}, { authorization: "Bearer wrong" }, undefined]) {
      expect((await post("/v1/recall", { query: "x" }, headers)).status).toBe(401);
    }
  });

  it("refuses a web page, by its Origin or by its Host, even with a key", async () => {
    const { post, send, key } = await open();

    const fromPage = await post(
      "/v1/recall",
      { query: "x" },
      { "x-api-key": key, origin: "https://page.example" },
    );
    expect(fromPage.body.code).toBe("origin_refused");
    expect((await send("http://rebound.example:7411/healthz")).body.code).toBe("host_refused");
  });

  it("tells its log, and not the client, about an unexpected error", async () => {
    const { post, errors } = await open({
      model: { name: "m", complete: () => Promise.reject(new Error("Inner detail.")) },
    });
    const { status, body } = await post("/v1/run", { task: "x" });

    expect(status).toBe(500);
    expect(JSON.stringify(body)).not.toContain("Inner");
    expect(errors[0].message).toContain("Inner detail.");
  });

  it("documents exactly the routes that it has, and every operation that may cross a network", async () => {
    const { send, post, keelson } = await open();
    const { key } = await keelson.keyCreate({ name: "owner", profile: "owner" });
    const document = (await send("/openapi.json")).body;
    expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });

    const documented = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const handlers = createApp(keelson, {}).routes.filter(
      ({ handler, path }) => handler.length < 2 && !path.startsWith("/console"),
    );
    expect(
      handlers
        .map(
          ({ method, path }) =>
            `${method.replace("ALL", "POST")} ${path.replace(/:(\w+)/, "{$1}")}`,
        )
        .sort(),
    ).toEqual(documented.sort());

    const described = Object.entries(document.paths).filter(([, { post }]) =>
      post?.tags?.includes("operations"),
    );
    expect(described.map(([, { post }]) => post.operationId)).toEqual(
      operations.filter(({ local }) => !local).map(({ name }) => name),
    );
    // So that there is a latest trace.
    await post("/v1/recall", { query: "x" });
    for (const [path, methods] of described) {
      const { required } = methods.post.requestBody.content["application/json"].schema;
      // This gateway has no tool to draft a policy from, and no policy to check. An owner is no one node.
      // A key, and a workflow, need one of two fields. No report has been made.
      const expected =
        {
          "/v1/policy/init": 400,
          "/v1/policy/check": 503,
          "/v1/edge/waiting": 400,
          "/v1/key/create": 400,
          "/v1/workflow/run": 400,
          "/v1/workflow/simulate": 400,
          "/v1/reports/show": 404,
          // It needs an end user, whom a header names.
          "/v1/profile": 400,
        }[path] ?? (required ? 400 : 200);
      expect((await post(path, {}, { "x-api-key": key })).status, path).toBe(expected);
    }
  });

  it("takes the names that it is given, and then any address too", async () => {
    const statuses = async (options) => {
      const { send } = await open({}, options);
      const hosts = ["keelson.example", "10.1.2.3", "[fd00::1]", "other.example"];
      return Promise.all(hosts.map(async (host) => (await send(`http://${host}/healthz`)).status));
    };
    expect(await statuses({})).toEqual([403, 403, 403, 403]);
    expect(await statuses({ hosts: ["Keelson.example"] })).toEqual([200, 200, 200, 403]);
  });

  it("refuses a key that goes over its rate, until it has earned a request back, and no other key", async () => {
    let time = 0;
    const { post, keelson } = await open({}, { requestsPerMinute: 3, now: () => time });
    const other = { "x-api-key": (await keelson.keyCreate({ name: "other" })).key };
    const ask = async (headers) => (await post("/v1/recall", { query: "x" }, headers)).status;

    expect([await ask(), await ask(), await ask(), await ask(other)]).toEqual([200, 200, 200, 200]);
    expect(await post("/v1/recall", "{")).toMatchObject({
      status: 429,
      retryAfter: "20",
      body: { code: "rate_limited" },
    });
    time = 20_000;
    expect([await ask(), await ask()]).toEqual([200, 429]);
    time -= 86_400_000;
    expect(await ask(), "after the clock was set back").toBe(200);
  });

  it.each([
    ["x-keelson-enduser", /not known. Use x-keelson-end-user/],
    ["x-keelson-sensitivity", /for the model's routes/],
    ["x-keelson-project", /for the model's routes/],
  ])("stores nothing with %s, which it would otherwise ignore", async (name, detail) => {
    const { post, key, keelson } = await open();
    const headers = { "x-api-key": key, [name]: "private" };
    expect((await post("/v1/remember", { text: "Wants a refund." }, headers)).body.detail).toMatch(
      detail,
    );
    expect(await keelson.projects()).toEqual({ projects: [] });
  });

  it("names the methods that a route takes", async () => {
    const { post } = await open();
    expect(await post("/healthz", {})).toMatchObject({
      status: 405,
      body: { code: "method_not_allowed", detail: "This route takes GET, HEAD." },
    });
  });

  it("makes a write once for an Idempotency-Key", async () => {
    const { post, key } = await open();
    const headers = { "x-api-key": key, "idempotency-key": "k1" };
    const first = await post("/v1/remember", { text: "The port is 80." }, headers);

    expect(await post("/v1/remember", { text: "The port is 80." }, headers)).toEqual(first);
    expect(await post("/v1/remember", { text: "Other." }, headers)).toMatchObject({
      status: 409,
      body: { code: "idempotency_key_reused" },
    });
  });

  it("is ready until it is stopping, or its database is away", async () => {
    const stopping = new AbortController();
    const [one, other] = [await open({}, { stopping: stopping.signal }), await open()];
    expect(await one.send("/readyz")).toMatchObject({ status: 200, body: { ready: true } });

    stopping.abort();
    await other.keelson.close();
    for (const { send } of [one, other])
      expect(await send("/readyz")).toMatchObject({ status: 503, body: { ready: false } });
  });
});
