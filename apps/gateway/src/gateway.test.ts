import { join } from "node:path";
import { createKeelson, operations } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { createGateway } from "./gateway.js";

async function open(config = {}) {
  const keelson = await createKeelson({ database: join(tempFolder(), "keelson.db"), ...config });
  onTestFinished(() => keelson.close());
  const errors = [];
  const gateway = createGateway(keelson, { version: "1", onError: (error) => errors.push(error) });
  const { key, id } = await keelson.keyCreate({ name: "client", projects: ["default"] });

  const send = async (path, init = {}) => {
    const response = await gateway(new Request(new URL(path, "http://127.0.0.1:7411"), init));
    return {
      status: response.status,
      type: response.headers.get("content-type"),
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
    [403, "scope_denied", "/v1/recall", { query: "x", project: "hr" }, /project hr is closed/],
    [403, "permission_denied", "/v1/key/create", { name: "more" }, /entities:manage/],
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

  it("serves each path that it documents, and documents each operation that may cross a network", async () => {
    const { send, post, keelson } = await open();
    const { key } = await keelson.keyCreate({ name: "owner", profile: "owner" });
    const { paths } = (await send("/openapi.json")).body;

    const documented = Object.values(paths).map(({ post }) => post.operationId);
    expect(documented).toEqual(operations.filter(({ local }) => !local).map(({ name }) => name));
    // So that there is a latest trace.
    await post("/v1/recall", { query: "x" });
    for (const [path, { post: described }] of Object.entries(paths)) {
      const { required } = described.requestBody.content["application/json"].schema;
      // This gateway has no tool to draft a policy from, and no policy to check.
      const expected =
        { "/v1/policy/init": 400, "/v1/policy/check": 503 }[path] ?? (required ? 400 : 200);
      expect((await post(path, {}, { "x-api-key": key })).status, path).toBe(expected);
    }
  });
});
