import { once } from "node:events";
import { chmodSync, lstatSync, mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { coreFault, getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import {
  connectToSocket,
  isPrivateFolder,
  listSockets,
  resolveSocketFolder,
  withSocketPath,
} from "../hook-socket.js";
import { answerConnection } from "./answer-connection.js";
import { createLastingHost } from "./lasting-host.js";

/** Time for a hook to read its answer. One that is stopped must not keep the server from closing. */
const LINGER_MS = 2000;

export interface ServeHooksOptions {
  readonly home: string;
  readonly build: string;
  onError(error: unknown): void;
}

/**
 * Answers this build's hooks until the function that it returns is called, which waits for those under way. Hooks can do
 * without a server, so a failure to listen is only reported.
 */
export async function serveHooks({ home, build, onError }: ServeHooksOptions) {
  if (process.platform === "win32") return async () => {};
  const folder = resolveSocketFolder(home);
  const name = `${build}-${Date.now().toString(36)}-${process.pid}.sock`;
  const host = createLastingHost(build);
  const unstarted = new Set<Socket>();
  const underWay = new Set<Promise<void>>();

  const server = createServer((socket) => {
    unstarted.add(socket);
    const answering = answerConnection(socket, host, () => unstarted.delete(socket))
      .catch(onError)
      .finally(() => {
        unstarted.delete(socket);
        underWay.delete(answering);
        socket.setTimeout(LINGER_MS, () => socket.destroy()).destroySoon();
      });
    underWay.add(answering);
  });

  async function close() {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const socket of unstarted) socket.destroy();
    await Promise.all([...underWay, closed]);
    await host.close();
  }

  try {
    makePrivateFolder(folder);
    await removeStaleSockets(folder);
    withSocketPath(folder, name, (path) => server.listen({ path }));
    await once(server, "listening");
    chmodSync(join(folder, name), 0o600);
    server.on("error", onError);
  } catch (error) {
    const message = `Hooks are not served, and so are slower: ${getErrorMessage(error)}`;
    onError(coreFault("file_unusable", message));
    return close;
  }

  return async () => {
    // Node removes the file too, unless it was given a relative path.
    await rm(join(folder, name), { force: true }).catch(onError);
    await close();
  };
}

function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (found.isDirectory() && found.uid === process.getuid?.()) chmodSync(folder, 0o700);
  if (!isPrivateFolder(folder))
    throw new Error(`${folder} must be a folder that is yours alone. Remove it.`);
}

/** A server that was killed has left a socket on which nothing listens. */
async function removeStaleSockets(folder: string): Promise<void> {
  for (const name of listSockets(folder)) {
    const socket = connectToSocket(folder, name);
    const failure = await once(socket, "connect").catch((error) => error);
    socket.destroy();
    if (getErrorCode(failure) === "ECONNREFUSED") await rm(join(folder, name), { force: true });
  }
}
