import { existsSync } from "node:fs";
import type { HookRequest } from "../hook-request.js";
import {
  connectToSocket,
  createSocketReader,
  isPrivateFolder,
  listSockets,
  resolveSocketFolder,
  type ServerMessage,
  SILENCE_MS,
  sendLine,
} from "../hook-socket.js";

const ALONE = "Each hook answers by itself, which is slower";

/** Says, for `keelson doctor`, whether a hook that started here and now would be served. */
export async function checkServing(home: string, build: string): Promise<["ok" | "note", string]> {
  if (process.platform === "win32") return ["ok", `${ALONE}: they are not served on Windows.`];
  const folder = resolveSocketFolder(home);
  if (existsSync(folder) && !isPrivateFolder(folder))
    return ["note", `${ALONE}: ${folder} is not yours alone. Remove it, and restart your agent.`];

  const replies = await Promise.all(listSockets(folder).map((name) => probe(folder, name, build)));
  const running = replies.filter((reply) => reply !== undefined);
  if (running.some(({ kind }) => kind === "ready"))
    return ["ok", "They are served by a running keelson mcp."];
  const [first] = running;
  return first?.kind === "declined"
    ? ["note", `${ALONE}: a keelson mcp is running, but ${first.reason}. Restart your agent.`]
    : ["ok", "No keelson mcp is running. Your agent starts one, which then serves them."];
}

/** Undefined if nothing listens there. It sends no payload, so nothing is stored. */
async function probe(folder: string, name: string, build: string) {
  const decline = (reason: string): ServerMessage => ({ kind: "declined", reason });
  const socket = connectToSocket(folder, name);
  let isSilent = false;
  socket.setTimeout(SILENCE_MS, () => {
    isSilent = true;
    socket.destroy();
  });
  const request: HookRequest = { id: "", args: ["claude-code"], cwd: "/", env: process.env };
  sendLine(socket, request);
  const reply = await createSocketReader(socket).readLine<ServerMessage>();
  socket.destroy();
  if (isSilent) return decline("it does not answer");
  return reply && !name.startsWith(build) ? decline("it is of another build") : reply;
}
