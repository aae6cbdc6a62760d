import { readSync } from "node:fs";
import { collectStdin } from "../terminal/collect-stdin.js";
import { askServer } from "./ask-server.js";
import { DEADLINE_MS, type HookInput, type HookRequest, MAX_PAYLOAD_MIB } from "./hook-request.js";

/* A hook's process. It starts for each tool call, so it loads nothing more unless it has to answer alone. */

/** Runs a hook of the build that the file `beside` is part of. False if `args` are not a hook's. */
export async function startHook(beside: string, args: string[]): Promise<boolean> {
  // Not from `node:crypto`, which takes longer to load than a served hook takes to answer.
  const id = `hook_${[Date.now(), process.pid, Math.random()].map(toDigits).join("")}`;
  const request: HookRequest = {
    id,
    args,
    cwd: findFolder(),
    parent: process.ppid,
    env: process.env,
  };
  let reading: Promise<HookInput> | undefined;
  const readInput = () => {
    reading ??= readPayloadBytes().then((bytes) => ({ bytes, dueAt: Date.now() + DEADLINE_MS }));
    return reading;
  };

  const answer =
    (await askServer(request, readInput)) ??
    (await (await import("./load-hook.js")).runCachedHook(beside, request, readInput));
  if (!answer) return false;
  if (answer.stdout) process.stdout.write(answer.stdout);
  if (answer.stderr) process.stderr.write(answer.stderr);
  process.exitCode = answer.exitCode;
  if (answer.isLate) setTimeout(() => process.exit(), 100);
  return true;
}

/** Reads the descriptor itself where it can, since setting up `process.stdin` takes a tenth of a served hook's time. */
async function readPayloadBytes(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    for (let size = 0; size <= MAX_PAYLOAD_MIB * 1024 * 1024; ) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
      size += length;
    }
  } catch {
    // A pipe that does not block has nothing more yet.
    chunks.push(await collectStdin(MAX_PAYLOAD_MIB));
  }
  return Buffer.concat(chunks);
}

const toDigits = (number: number) => number.toString(36).replace(".", "").padEnd(8, "0");

/** An agent may have removed the folder that its client is in. The payload then names one. */
function findFolder(): string {
  try {
    return process.cwd();
  } catch {
    return "/";
  }
}
