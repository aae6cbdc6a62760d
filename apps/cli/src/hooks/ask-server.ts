import type { Socket } from "node:net";
import { resolve } from "node:path";
import { getBuildId } from "../loading/build-id.js";
import { locateHome } from "../loading/locate-home.js";
import type { HookAnswer, HookInput, HookRequest } from "./hook-request.js";
import {
  connectToSocket,
  createSocketReader,
  listSockets,
  type PayloadHeader,
  resolveSocketFolder,
  type ServerMessage,
  SILENCE_MS,
  type SocketReader,
  sendLine,
} from "./hook-socket.js";

/** A server that is busy or stopped has this long before the next one is asked as well. */
const HEAD_START_MS = 30;
/** How long the last server is waited for. Answering alone takes about as long on a busy machine. */
const READY_MS = 1000;
/** Time for a server to say that the deadline has passed. */
const GRACE_MS = 1000;

interface ServerConnection extends SocketReader {
  readonly socket: Socket;
}

/** Has a running `keelson mcp` of the same build answer a hook. Undefined if none does. */
export async function askServer(
  request: HookRequest,
  readInput: () => Promise<HookInput>,
): Promise<HookAnswer | undefined> {
  let server: ServerConnection | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    const folder = resolveSocketFolder(resolve(request.cwd, locateHome(request.env)));
    server = await findReadyServer(folder, listSockets(folder, getBuildId()), request);
    if (!server) return undefined;

    const { socket } = server;
    const { bytes, dueAt } = await readInput();
    sendLine(socket, { length: bytes.length, sentAt: Date.now(), dueAt } satisfies PayloadHeader);
    socket.write(bytes);
    for (;;) {
      const waitMs = Math.min(SILENCE_MS, dueAt + GRACE_MS - Date.now());
      timer = setTimeout(() => socket.destroy(), waitMs);
      const message = await server.readLine<ServerMessage>();
      clearTimeout(timer);
      if (message?.kind === "answer") return { ...message.answer, isLate: false };
      if (message?.kind !== "working") return undefined;
    }
  } catch {
    // Whatever is wrong with the home folder or stdin, the hook meets it again alone, and explains it.
    return undefined;
  } finally {
    server?.socket.destroy();
  }
}

/** Asks the servers in turn, and keeps the connection to the first that is ready. */
async function findReadyServer(folder: string, names: readonly string[], request: HookRequest) {
  const asked = new Set<Socket>();
  let ready: ServerConnection | undefined;
  let wake = () => {};

  async function ask(socket: Socket) {
    const reader = createSocketReader(socket);
    asked.add(socket);
    sendLine(socket, request);
    if ((await reader.readLine<ServerMessage>())?.kind === "ready") ready ??= { ...reader, socket };
    else if (asked.delete(socket)) socket.destroy();
    if (ready || asked.size === 0) wake();
  }

  try {
    for (const [at, name] of names.entries()) {
      void ask(connectToSocket(folder, name));
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, at === names.length - 1 ? READY_MS : HEAD_START_MS);
      });
      clearTimeout(timer);
      if (ready) break;
    }
    return ready;
  } finally {
    for (const socket of asked) if (socket !== ready?.socket) socket.destroy();
  }
}
