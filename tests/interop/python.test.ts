import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cliIn, modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";

const script = fileURLToPath(new URL("python/clients.py", import.meta.url));
const python = process.env.KEELSON_TEST_PYTHON;
const weather = (city) => ({ name: "weather", arguments: { city } });

async function through(client, mode, replies = []) {
  const { baseUrl } = await modelServer(replies);
  const cli = cliIn({ "home/policy.yaml": "version: 1\ntools:\n  weather: { effect: read }\n" });
  const { url, key } = await cli.serve("--upstream", baseUrl);
  return JSON.parse((await promisify(execFile)(python, [script, url, key, client, mode])).stdout);
}

it.each(
  ["chat", "responses", "messages"].flatMap((client) => [
    [client, "whole"],
    [client, "streamed"],
  ]),
)("Python's client of %s finishes a conversation, %s", async (client, mode) => {
  const replies = [
    { text: "Looking ☔", calls: [weather("Tromsø"), { name: "wipe" }, weather("東京")] },
    { text: "It rains in 東京." },
    { calls: [{ name: "wipe" }] },
    { text: "Bye." },
  ];
  expect(await through(client, mode, replies)).toEqual({
    told: ["It rains in 東京.", "I can't do that.", "Bye."],
    ran: [weather("Tromsø"), weather("東京")],
  });
});

it("Python's MCP client remembers and recalls", async () => {
  expect((await through("mcp", "whole")).told).toEqual(["It rains in 東京."]);
});
