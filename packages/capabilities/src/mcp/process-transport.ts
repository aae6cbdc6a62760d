import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { pause } from "@keelson/core-contracts";
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import spawn from "cross-spawn";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "./message-size.js";
import type { StdioServer } from "./server-config.js";

const GRACE_MS = 500;

interface ProcessListeners {
  onStderr(text: string): void;
  /** Called with the reason just before the transport stops the server. */
  onBroken(why: string): void;
}

/**
 * stdio, with the server in a process group of its own. The SDK's transport stops only the process
 * that it started, and a server behind `npx` or a shell outlives that and keeps the pipes open.
 */
export function createProcessTransport(
  server: StdioServer,
  { onStderr, onBroken }: ProcessListeners,
): Transport {
  const { command, args = [], env, cwd } = server;
  const detached = process.platform !== "win32";
  const gone = new AbortController();
  const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  let child: ChildProcess | undefined;

  function receive(chunk: Buffer) {
    try {
      buffer.append(chunk);
    } catch {
      // There is no telling which request the message answered, so every pending request has to fail.
      child?.stdout?.destroy();
      onBroken(TOO_LARGE);
      return void transport.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch (error) {
        transport.onerror?.(error as Error);
      }
    }
  }

  function kill(signal: NodeJS.Signals) {
    try {
      if (child?.pid) process.kill(detached ? -child.pid : child.pid, signal);
    } catch {
      // Nothing is left to stop.
    }
  }

  const transport: Transport = {
    async start() {
      // Node would report a missing `cwd` as a missing command.
      if (cwd && !existsSync(cwd)) throw new Error(`its cwd, ${cwd}, does not exist`);
      child = spawn(command, args, { cwd, detached, env: { ...getDefaultEnvironment(), ...env } });
      child.stdin?.on("error", (error) => transport.onerror?.(error));
      child.stdout?.on("data", receive);
      child.stderr?.on("data", (chunk) => onStderr(String(chunk)));
      child.on("close", () => {
        gone.abort();
        transport.onclose?.();
      });
      await once(child, "spawn");
    },

    async send(message) {
      child?.stdin?.write(serializeMessage(message));
    },

    async close() {
      if (!child) return;
      child.stdin?.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        await pause(GRACE_MS, gone.signal);
        if (!gone.signal.aborted) kill(signal);
      }
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy();
    },
  };
  return transport;
}
