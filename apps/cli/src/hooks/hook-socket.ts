import { lstatSync, readdirSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import type { HookAnswer } from "./hook-request.js";

/*
 * Each `keelson mcp` listens on a socket of its own, in a folder that only the user can enter.
 *
 *   hook:    a line with its HookRequest
 *   server:  "ready", or why it declines
 *   hook:    a line with a PayloadHeader, and then the payload
 *   server:  "working" now and then, and at last the answer
 *
 * Nothing is judged or stored before the payload is sent, so a hook may ask several servers.
 */

export type ServerMessage =
  | { readonly kind: "ready" | "working" }
  | { readonly kind: "declined"; readonly reason: string }
  | { readonly kind: "answer"; readonly answer: HookAnswer };

export interface PayloadHeader {
  readonly length: number;
  readonly sentAt: number;
  readonly dueAt: number;
}

/** A hook answers by itself once a server that has its payload has been silent for this long. */
export const SILENCE_MS = 4000;

/** The longest path of a socket on macOS. Linux allows a little more. */
const MAX_PATH_BYTES = 103;

export const resolveSocketFolder = (home: string) => join(home, "sockets");

/** Never on Windows, where Node can only listen on a named pipe, and cannot say who may open that. */
export function isPrivateFolder(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  return !!found?.isDirectory() && found.uid === process.getuid?.() && (found.mode & 0o077) === 0;
}

function isOwnSocket(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return !!found?.isSocket() && found.uid === process.getuid?.();
}

/** Lists the sockets' names, oldest server first. A folder that others could have written to has none. */
export const listSockets = (folder: string, build = "") =>
  isPrivateFolder(folder)
    ? readdirSync(folder)
        .filter((name) => name.startsWith(build) && isOwnSocket(join(folder, name)))
        .sort()
    : [];

/** Gives `use` a path that is short enough for a socket, and is good only until it returns. */
export function withSocketPath<Result>(
  folder: string,
  name: string,
  use: (path: string) => Result,
): Result {
  const path = join(folder, name);
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  const before = process.cwd();
  process.chdir(folder);
  try {
    return use(`./${name}`);
  } finally {
    process.chdir(before);
  }
}

export const connectToSocket = (folder: string, name: string) =>
  withSocketPath(folder, name, (path) => connect({ path }));

export const sendLine = (socket: Socket, message: object) =>
  socket.write(`${JSON.stringify(message)}\n`);

/** Each read gives undefined if the connection ends first, for whatever reason. */
export interface SocketReader {
  /** Also undefined for a line that is not JSON. */
  readLine<Message>(): Promise<Message | undefined>;
  readBytes(length: number): Promise<Buffer | undefined>;
}

export function createSocketReader(socket: Socket): SocketReader {
  let chunks: Buffer[] = [];
  let size = 0;
  let wake = () => {};
  socket
    .on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      wake();
    })
    .on("error", () => {})
    .on("close", () => wake());

  async function awaitData(isThere: () => boolean): Promise<boolean> {
    while (!isThere()) {
      if (socket.destroyed) return false;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    return true;
  }

  function take(measure: (all: Buffer) => number): Buffer {
    const all = Buffer.concat(chunks);
    const length = measure(all);
    chunks = [all.subarray(length)];
    size -= length;
    return all.subarray(0, length);
  }

  return {
    readBytes: async (length) =>
      (await awaitData(() => size >= length)) ? take(() => length) : undefined,

    async readLine() {
      let searched = 0;
      const hasLine = () => {
        while (searched < chunks.length) if (chunks[searched++]?.includes("\n")) return true;
        return false;
      };
      if (!(await awaitData(hasLine))) return undefined;
      try {
        return JSON.parse(take((all) => all.indexOf("\n") + 1).toString());
      } catch {
        return undefined;
      }
    },
  };
}
