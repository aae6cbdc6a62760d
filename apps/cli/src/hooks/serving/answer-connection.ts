import type { Socket } from "node:net";
import { z } from "zod";
import { readHookOptions } from "../hook-options.js";
import type { HookInput, HookRequest } from "../hook-request.js";
import {
  createSocketReader,
  type PayloadHeader,
  type ServerMessage,
  SILENCE_MS,
  sendLine,
} from "../hook-socket.js";
import { runHook } from "../run-hook.js";
import { findMismatch } from "./find-mismatch.js";
import type { LastingHost } from "./lasting-host.js";

const Request = z.object({
  id: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  parent: z.int().optional(),
  env: z.record(z.string(), z.string()),
}) satisfies z.ZodType<HookRequest>;

const Header = z.object({
  length: z.int().min(0),
  sentAt: z.number(),
  dueAt: z.number(),
}) satisfies z.ZodType<PayloadHeader>;

/** Answers the one hook that a connection is for. `onStart` is called before anything is judged or stored. */
export async function answerConnection(socket: Socket, host: LastingHost, onStart: () => void) {
  const reader = createSocketReader(socket);
  const send = (message: ServerMessage) => void sendLine(socket, message);

  const request = Request.safeParse(await reader.readLine()).data;
  if (!request) return;
  const options = readHookOptions(request);
  if (typeof options === "string") return send({ kind: "declined", reason: options });
  const reason = findMismatch(options.env, process.env);
  if (reason) return send({ kind: "declined", reason });
  send({ kind: "ready" });

  const header = Header.safeParse(await reader.readLine()).data;
  const bytes = header && (await reader.readBytes(header.length));
  // After a stop or a long wait, the hook may have given up on this server and answered by itself.
  if (!bytes || Date.now() - header.sentAt > SILENCE_MS / 2) return;

  onStart();
  const input: HookInput = { bytes, dueAt: header.dueAt };
  const beat = setInterval(() => send({ kind: "working" }), SILENCE_MS / 8);
  const answer = await runHook(options, input, host).finally(() => clearInterval(beat));
  // A hook by itself would exit, so that a call that it has refused uses no approval later.
  if (answer.isLate) void host.close();
  send({ kind: "answer", answer });
}
