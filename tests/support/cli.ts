import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished } from "vitest";
import { runNode, startNode } from "./node-process.ts";
import { runInReusedProcess } from "./reused-process.ts";
import { tempFolder } from "./temp-folder.ts";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
const built = join(repository, "apps/cli/bin/keelson.js");

/** What `main.ts` answers itself, and the commands that take over their process or its stdin. */
const NEEDS_OWN_PROCESS = /^(-.*|help|manage|mcp|serve)$/;

function runCommand([bin, ...args], options) {
  const mayReuse =
    bin === built &&
    !process.env.KEELSON_TEST_FRESH_PROCESSES &&
    !NEEDS_OWN_PROCESS.test(args[0]) &&
    (args[0] !== "hook" || options.input);
  return (mayReuse ? runInReusedProcess : runNode)([bin, ...args], options);
}

/** The built command, run in a folder that holds these files, with `home` and `user` in it as its homes. */
export function cliIn(files = {}, variables = {}, bin = built) {
  const cwd = tempFolder(files);
  const env = {
    KEELSON_HOME: join(cwd, "home"),
    HOME: join(cwd, "user"),
    USERPROFILE: join(cwd, "user"),
    ...variables,
  };
  const run = (...args) => runCommand([bin, ...args], { cwd, env });

  const command = (...args) => ({ command: process.execPath, args: [bin, ...args], cwd, env });

  return {
    cwd,
    command,
    run,
    hook: (client, payload, ...flags) =>
      runNode([bin, "hook", client, ...flags], { cwd, env, input: JSON.stringify(payload) }),
    /** For a test that needs hundreds of hooks, and is not about how one starts. */
    quickHook: (client, payload, ...flags) =>
      runCommand([bin, "hook", client, ...flags], { cwd, env, input: JSON.stringify(payload) }),
    start: (...args) => startNode([bin, ...args], { cwd, env }),

    async json(...args) {
      const { code, stdout, stderr } = await run(...args, "--json");
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      return JSON.parse(stdout);
    },

    /** A gateway on a free port, and an agent's key for it. */
    async serve(...flags) {
      const key = (await run("key", "create", "app")).stdout.trim();
      const server = startNode([bin, "serve", "--port", "0", "--json", ...flags], { cwd, env });
      const failed = server.ended.then(({ stderr }) => [JSON.stringify({ stderr })]);
      const [line] = await Promise.race([once(server.child.stdout, "data"), failed]);
      expect(line).toContain('"url"');
      return { ...server, ...JSON.parse(line), key };
    },

    /** With a reviewer's key, since a test has no terminal. */
    async asPerson(...args) {
      const key = (await run("key", "create", "me", "--profile", "reviewer")).stdout.trim();
      const { code, stderr } = await runCommand([bin, ...args], {
        cwd,
        env: { ...env, KEELSON_KEY: key },
      });
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    },

    async mcp(key, root, flags = []) {
      const client = new Client(
        { name: "test", version: "1" },
        { capabilities: root ? { roots: {} } : {} },
      );
      if (root)
        client.setRequestHandler(ListRootsRequestSchema, () => ({
          roots: [{ uri: pathToFileURL(root).href }],
        }));
      const server = {
        ...command("mcp", ...flags),
        env: { ...env, ...(key && { KEELSON_KEY: key }) },
      };
      await client.connect(new StdioClientTransport(server));
      onTestFinished(() => client.close());
      // Listing first makes the client check each result against its tool's output schema.
      return { client, tools: (await client.listTools()).tools };
    },
  };
}
