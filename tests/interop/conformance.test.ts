import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { cliIn, httpServer, runNode, tempFolder } from "@keelson/test-support";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, it, onTestFinished } from "vitest";

/* The other scenarios need logging, sampling, elicitation or a resumable stream, which Keelson does not offer. */

const suite = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/conformance/dist/index.js",
);
const fixtures = fileURLToPath(new URL("fixture-server.js", import.meta.url));

async function passes(url, scenario) {
  const { code, stdout } = await runNode(
    [suite, "server", "--url", `${url}/mcp`, "--scenario", scenario],
    { cwd: tempFolder() },
  );
  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed/),
  });
}

it.each(["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])(
  "the gateway passes %s",
  async (scenario) => {
    const gateway = await cliIn().serve();
    // The suite cannot send a key, so this adds one and changes nothing else.
    const { url } = await httpServer(({ url, method, headers, text }, response) => {
      const options = { method, headers: { ...headers, "x-api-key": gateway.key } };
      request(gateway.url + url, options, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ).end(text);
    });
    await passes(url, scenario);
  },
);

it.each([
  ...[
    "simple-text",
    "image",
    "audio",
    "embedded-resource",
    "mixed-content",
    "error",
    "with-progress",
  ].map((name) => `tools-call-${name}`),
  ...["list", "read-text", "read-binary", "templates-read", "subscribe", "unsubscribe"].map(
    (name) => `resources-${name}`,
  ),
  ...["list", "get-simple", "get-with-args", "get-embedded-resource", "get-with-image"].map(
    (name) => `prompts-${name}`,
  ),
  ...["completion-complete", "json-schema-2020-12"],
])("the MCP proxy, in front of the suite's fixtures, passes %s", async (scenario) => {
  const cli = cliIn({
    "home/policy.yaml": JSON.stringify({ version: 1, tools: { "*": { effect: "read" } } }),
    "home/config.yaml": JSON.stringify({
      mcpServers: { fixtures: { command: process.execPath, args: [fixtures] } },
    }),
  });
  // The suite speaks only HTTP, so each message is handed across as it is.
  const stdio = new StdioClientTransport(cli.command("mcp", "--proxy"));
  const http = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  http.onmessage = (message) => stdio.send(message);
  stdio.onmessage = (message) =>
    http.send(message, { relatedRequestId: message.params?.progressToken });
  await stdio.start();
  onTestFinished(() => stdio.close());

  const { url } = await httpServer(({ incoming, text }, response) =>
    http.handleRequest(incoming, response, text ? JSON.parse(text) : undefined),
  );
  await passes(url, scenario);
});
