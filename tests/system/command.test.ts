import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cliIn, repository, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { installEnv } from "./support/project.ts";
import { run } from "./support/run.ts";

const SHIPPED =
  /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|(apps\/cli\/)?(README\.md|bin\/[^/]+|dist\/[^/]+\.(c?js|txt)))$/;

async function packed(...command) {
  const folder = tempFolder();
  await run("npm", [...command, "--pack-destination", folder], { cwd: repository });
  const tarball = join(folder, readdirSync(folder)[0]);
  await run(join(repository, "node_modules/.bin/publint"), ["--strict", tarball]);
  return [tarball];
}

const SOURCES = {
  "the root's tarball": () => packed("pack"),
  "its own package's tarball": () =>
    packed("run", "pnpm", "--", "--filter", "@keelson/cli", "pack"),
  // It has what is committed, and not what is only in the working tree.
  "a git URL": () => ["--install-links", `git+${pathToFileURL(repository).href}`],
};

it.for(Object.keys(SOURCES))(
  "the command, installed from %s, plays the demo and serves MCP and HTTP",
  async (source) => {
    const prefix = tempFolder();
    const install = ["install", "--global", "--prefix", prefix, ...(await SOURCES[source]())];
    await run("npm", install, { cwd: prefix, env: await installEnv() });

    const installed = (await run("npm", ["ls", "--global", "--prefix", prefix, "--parseable"]))
      .trim()
      .split("\n")
      .at(-1);
    const files = (
      await run(
        "find",
        [".", "-name", "node_modules", "-prune", "-o", "-type", "f", "-printf", "%P\n"],
        { cwd: installed },
      )
    )
      .trim()
      .split("\n");
    expect(files.filter((file) => !SHIPPED.test(file))).toEqual([]);

    const cli = cliIn({}, {}, join(prefix, "bin/keelson"));
    expect(await cli.run("demo")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("no email was sent"),
    });

    const { client } = await cli.mcp();
    await client.callTool({
      name: "memory_commit",
      arguments: { text: "We deploy on Tuesdays.", project: "p" },
    });

    const { url, key } = await cli.serve();
    const body = JSON.stringify({ query: "deploy", project: "p" });
    const recalled = await fetch(`${url}/v1/recall`, {
      method: "POST",
      headers: { "x-api-key": key },
      body,
    });
    expect((await recalled.json()).results).toMatchObject([{ text: "We deploy on Tuesdays." }]);
    expect(await (await fetch(`${url}/console`)).text()).toContain("keelson console");
  },
);
