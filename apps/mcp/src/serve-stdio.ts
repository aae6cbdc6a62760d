import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { coreFault } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { createServer, type ServerOptions } from "./server.js";

const MAX_MESSAGE_MIB = 10;

/** The coding clients whose instruction files a brief need not repeat, by the names that they give. */
const CLIENTS = new Map([
  ["claude-code", "claude-code"],
  ["codex-mcp-client", "codex"],
  ["gemini-cli-mcp-client", "gemini"],
]);

/** The settings of `serveStdio`. */
export interface StdioOptions extends ServerOptions {
  readonly input: Readable;
  readonly output: Writable;
  /**
   * The key that the client acts with. Without one, the client is a local agent, which has ordinary
   * memory and nothing else.
   */
  readonly key?: string;
  /** Where the agent works. By default the client's first root, or else this process's folder. */
  readonly folder?: string;
  readonly signal?: AbortSignal;
}

/**
 * Serves MCP to one client over a pair of streams, and resolves once the client has left. A message
 * over 10 MiB ends the connection and rejects.
 */
export async function serveStdio(keelson: Keelson, options: StdioOptions): Promise<void> {
  const { input, output, key, folder, onError, signal } = options;
  const credential = { channel: "cli", key: key || undefined };
  await keelson.authenticate(credential);

  let root: Promise<string | undefined> | undefined;
  async function identify() {
    if (folder === undefined) root ??= readFirstRoot(server);
    const within = folder ?? (await root) ?? process.cwd();
    const caller = await keelson.host.identify(credential, { folder: within });
    const name = CLIENTS.get(server.getClientVersion()?.name ?? "");
    const workplace = caller.workplace && {
      ...caller.workplace,
      client: name ? { name } : undefined,
    };
    return { caller: { ...caller, workplace }, folder: within };
  }
  const { server, settled, close } = createServer(keelson, identify, options);
  let isOverrun = false;
  server.onerror = (error) => {
    // The SDK's error for an oversized message has no code, so its text is matched.
    if (error.message.startsWith("ReadBuffer exceeded")) isOverrun = true;
    else onError?.(error);
  };
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    root = undefined;
  });

  const ended = once(input, "end", { signal }).catch(() => {});
  const dropped = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const maxBufferSize = MAX_MESSAGE_MIB * 1024 * 1024;
  await server.connect(new StdioServerTransport(input, output, { maxBufferSize }));
  await Promise.race([ended, dropped]);

  // Requests that came with the last of the input are still answered.
  await setImmediate();
  if (!signal?.aborted) await settled();
  await setImmediate();
  await close();
  if (isOverrun)
    throw coreFault(
      "input_too_large",
      `An MCP message may be at most ${MAX_MESSAGE_MIB} MiB. Send less at once.`,
    );
}

/** Some clients start every server in the home folder, and name the open project only as a root. */
async function readFirstRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  return server
    .listRoots(undefined, { timeout: 2000 })
    .then(({ roots: [first] }) => first && fileURLToPath(first.uri))
    .catch(() => undefined);
}
