import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cliIn, modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";

const schemathesis = join(dirname(process.env.KEELSON_TEST_PYTHON), "schemathesis");
const settings = fileURLToPath(new URL("python/schemathesis.toml", import.meta.url));
const { KEELSON_TEST_SEED: seed = "1", KEELSON_TEST_RUNS: examples = "10" } = process.env;

/** A drawn person or end user is refused before the body is read, so only these routes get the headers. */
const WITH_HEADERS = ["/v1/recall", "/v1/remember", "/v1/chat/completions"];
/** These can take the fuzzer's own access away, so they have a gateway to themselves. */
const ACCESS = "^/v1/(key|channel|entity)/";

async function fuzz(...filter) {
  const { baseUrl } = await modelServer(() => ({ text: "Done." }));
  const cli = cliIn({
    "home/policy.yaml": "version: 1\ntools:\n  weather: { effect: read }\n",
    "home/config.yaml": JSON.stringify({ model: { name: "m", baseUrl } }),
  });
  await cli.json("remember", "We deploy on Tuesdays.");
  const { key } = await cli.json("key", "create", "fuzzer", "--profile", "owner");
  const { url } = await cli.serve("--upstream", baseUrl, "--log-level", "error");

  const document = await (await fetch(`${url}/openapi.json`)).json();
  for (const [path, methods] of Object.entries(document.paths)) {
    if (WITH_HEADERS.includes(path)) continue;
    for (const one of Object.values(methods))
      one.parameters = one.parameters?.filter(({ $ref }) => !$ref);
  }
  writeFileSync(join(cli.cwd, "openapi.json"), JSON.stringify(document));

  const args = ["--config-file", settings, "run", "openapi.json", "--url", url, ...filter];
  const draws = ["--seed", seed, "--max-examples", examples];
  const options = { cwd: cli.cwd, env: { ...process.env, KEY: key }, maxBuffer: 2 ** 26 };
  const { error, stdout } = await new Promise((resolve) => {
    execFile(schemathesis, [...args, ...draws], options, (error, stdout) =>
      resolve({ error, stdout }),
    );
  });
  expect(error, stdout).toBeNull();
  expect((await cli.json("verify")).ok).toBe(true);
  return fetch(`${url}/v1/key/list`, { method: "POST", headers: { "x-api-key": key } });
}

it("keeps to its OpenAPI document, whatever schemathesis sends", async () => {
  // Had it been locked out, every later answer would have been a well-formed refusal.
  expect((await fuzz("--exclude-path-regex", ACCESS)).status).toBe(200);
}, 1_800_000);

it("does so for keys, channels and entities too", async () => {
  await fuzz("--include-path-regex", ACCESS);
}, 1_800_000);
