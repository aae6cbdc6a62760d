import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { asEvent, cliIn, httpServer, modelServer } from "@keelson/test-support";
import { describe, expect, it, vi } from "vitest";

const POLICY = "version: 1\ntools:\n  weather: { effect: read }\n";
const ask = ({ url, key }, more = {}) =>
  fetch(`${url}/v1/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "x-keelson-conversation": "c1" },
    body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "Quince?" }], ...more }),
  });

describe("keelson serve", () => {
  it("takes up a policy that is written after it has started, and shows how a run's requests went", async () => {
    const upstream = await modelServer(() => ({ calls: [{ name: "weather" }] }));
    const cli = cliIn();
    const server = await cli.serve("--upstream", upstream.baseUrl);
    const { keelson } = await (await ask(server)).json();
    expect(keelson.denied).toEqual(["no_rule_matches"]);

    writeFileSync(join(cli.cwd, "home/policy.yaml"), POLICY);
    expect((await (await ask(server)).json()).choices[0].finish_reason).toBe("tool_calls");
    expect((await cli.run("runs", "show", keelson.run)).stdout).toMatch(
      /requests +2 answered at upstream/,
    );
  });

  it("infers each tool's rule with --infer, beside a policy that is written later", async () => {
    const calls = [{ name: "get_weather" }, { name: "delete_account" }];
    const upstream = await modelServer(() => ({ calls }));
    const cli = cliIn();
    const server = await cli.serve("--upstream", upstream.baseUrl, "--infer");
    const first = await (await ask(server)).json();
    expect(first.choices[0].message.tool_calls).toMatchObject([{ function: calls[0] }]);
    expect(first.keelson.holds).toHaveLength(1);

    const policy = "version: 1\ntools:\n  delete_account: { effect: destructive, verdict: deny }\n";
    writeFileSync(join(cli.cwd, "home/policy.yaml"), policy);
    const second = await (await ask(server)).json();
    expect(second.choices[0].message.tool_calls).toMatchObject([{ function: calls[0] }]);
    expect(second.keelson.denied).toEqual(["rule_forbids"]);
  });

  it("finishes a stream that is under way when it is told to stop, and logs and exports it", async () => {
    let finish;
    const andThen = (response) => {
      finish = () => response.end(asEvent("[DONE]"));
    };
    const upstream = await modelServer([
      { text: "So", calls: [{ name: "weather" }], upTo: -1, andThen },
    ]);
    const exported = [];
    const collector = await httpServer(
      (request, response) => exported.push(request) && response.end(),
    );
    const cli = cliIn(
      { "home/policy.yaml": POLICY },
      { UPSTREAM_KEY: "sk-quince", OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
    );
    const server = await cli.serve(
      "--upstream",
      upstream.baseUrl,
      "--upstream-key-env",
      "UPSTREAM_KEY",
    );

    const response = await ask(server, { stream: true });
    await vi.waitFor(() => expect(finish).toBeDefined(), 20_000);
    server.child.kill("SIGTERM");
    await vi.waitFor(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow(), 20_000);
    finish();

    expect(await response.text()).toMatch(/"name":"weather".*\[DONE\]/s);
    const { code, stderr } = await server.ended;
    expect(code).toBe(0);
    expect(
      stderr
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { level: "info", route: "/v1/chat/completions", status: 200, model: { outcome: "answered" } },
    ]);
    expect(upstream.requests[0].headers.authorization).toBe("Bearer sk-quince");
    expect(exported).toMatchObject([
      { url: "/v1/traces", text: expect.stringContaining("chat m") },
    ]);
    expect(stderr + exported[0].text).not.toMatch(new RegExp(`quince|${server.key}`, "i"));
  });

  it("takes providers, prices and budgets from config.yaml, which run shares", async () => {
    const down = await modelServer(() => (response) => response.writeHead(500).end());
    const up = await modelServer(() => ({ text: "Ripe." }), {
      models: [{ id: "m", max_model_len: 4096 }],
    });
    const config = {
      providers: [
        { name: "first", baseUrl: down.baseUrl, retries: 0 },
        { name: "second", baseUrl: up.baseUrl, local: true },
        { name: "third", baseUrl: up.baseUrl, protocol: "anthropic" },
      ],
      model: { provider: "first", name: "a" },
      fallbackModels: [{ provider: "third", name: "b" }],
      prices: { m: { input: 1000, output: 1000 } },
      budgets: { perKey: 100 },
    };
    const cli = cliIn({ "home/policy.yaml": POLICY, "home/config.yaml": JSON.stringify(config) });
    const server = await cli.serve();

    expect([(await ask(server)).status, (await ask(server)).status]).toEqual([200, 429]);
    expect((await cli.run("usage", "--by", "model")).stdout).toMatch(/m +1 +70 +30 +0\.1000\n/);
    expect((await cli.run("providers", "list")).stdout).toMatch(
      /second \(local\): chat.*\n +m +4,096 tokens/,
    );
    expect(await cli.json("run", "Quince?")).toMatchObject({ answer: "Ripe.", routes: ["b"] });
    expect(up.requests.at(-1).url).toBe("/v1/messages");
  });

  it.each([
    [["--upstream", "localhost:11434"], "", /--upstream must be a URL/],
    [
      ["--upstream", "http://127.0.0.1:1", "--upstream-key-env", "sk-pasted"],
      "",
      /must name a variable that is set\.\n$/,
    ],
    [
      [],
      "providers: [{ name: a, baseUrl: 'http://127.0.0.1:1', apiKeyEnv: UNSET_KEY }]",
      /UNSET_KEY, which is not set/,
    ],
    [[], "model:\n  name: m\n  provider: nope", /:3: model\.provider must be one of in-process/],
    [[], "gateway: { journal: metadata, reuseSeconds: 5 }", /reuseSeconds stores replies/],
  ])("does not start with %j and %j", async (flags, config, message) => {
    const { code, stderr } = await cliIn({ "home/config.yaml": config }).run(
      "serve",
      "--port",
      "0",
      ...flags,
    );
    expect([code > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
  });
});
