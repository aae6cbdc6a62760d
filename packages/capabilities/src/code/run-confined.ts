import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { repeat } from "@keelson/core-contracts";
import type { Component } from "./component.js";
import { trackRunningTime } from "./running-time.js";

const MAX_OUTPUT_BYTES = 2_000_000;
/** What Node itself takes, beside a component's heap and buffers. */
const NODE_MB = 100;

export interface ConfinedResult {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
  /** What the child wrote to file descriptor 3, which keeps its answer apart from anything that it logs. */
  readonly answer: string;
  /** The limit at which the child was stopped, as the end of a sentence, such as "it took over 30 s". */
  readonly exceededLimit?: string;
}

/** Runs Node on a fresh copy of a component's files, within its limits. The copy is removed afterwards. */
export async function runConfined(
  component: Component,
  args: (code: string) => string[],
  { input = "", signal }: { input?: string; signal?: AbortSignal },
): Promise<ConfinedResult> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "keelson-component-")));
  try {
    const [code, scratch] = [join(root, "code"), join(root, "scratch")];
    await mkdir(scratch);
    for (const { path, text } of [
      { path: "package.json", text: '{"type":"module"}' },
      ...component.files,
    ]) {
      await mkdir(dirname(join(code, path)), { recursive: true });
      await writeFile(join(code, path), text);
    }
    const flags = buildLimitFlags(component, root, scratch);
    const ended = await supervise(component, [...flags, ...args(code)], { scratch, input, signal });
    const stripTempPaths = (text: string) =>
      text.replaceAll(`file://${code}/`, "").replaceAll(`${code}/`, "");
    return { ...ended, stdout: stripTempPaths(ended.stdout), stderr: stripTempPaths(ended.stderr) };
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** Node's permission model also bars child processes, workers and native addons. */
function buildLimitFlags(
  { memoryMb, reads, writes }: Component,
  root: string,
  scratch: string,
): string[] {
  const known = process.allowedNodeEnvironmentFlags;
  const allow = (use: string, folders: string[]) =>
    folders.map((one) => `--allow-fs-${use}=${join(one, "*")}`);
  return [
    known.has("--permission") ? "--permission" : "--experimental-permission",
    // Earlier versions cannot bar the network, and a component should work the same on all.
    ...(known.has("--allow-net") ? ["--allow-net"] : []),
    ...allow("read", [...new Set([root, ...reads, ...writes])]),
    ...allow("write", [...new Set([scratch, ...writes])]),
    `--max-old-space-size=${memoryMb}`,
    "--no-warnings",
  ];
}

async function supervise(
  { seconds, memoryMb, passEnv }: Component,
  args: string[],
  { scratch, input, signal }: { scratch: string; input: string; signal?: AbortSignal },
): Promise<ConfinedResult> {
  signal?.throwIfAborted();
  const env = {
    ...Object.fromEntries(passEnv.map((name) => [name, process.env[name]])),
    TMPDIR: scratch,
    TEMP: scratch,
  };
  // The child gets its own process group, or Ctrl-C at a terminal would end it halfway.
  const detached = process.platform !== "win32";
  const child = spawn(process.execPath, args, {
    detached,
    cwd: scratch,
    env,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  let over: string | undefined;
  function stop(why?: string) {
    over ??= why;
    child.kill("SIGKILL");
  }

  let bytes = 0;
  const outputs = child.stdio.slice(1).map((stream) => {
    const chunks: Buffer[] = [];
    (stream as Readable).on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) stop("it wrote over 2 MB of output");
      else chunks.push(chunk);
    });
    return chunks;
  });
  child.stdin.on("error", () => {}).end(input);

  const tooLarge = `it took over ${memoryMb} MB`;
  const readRunningTime = trackRunningTime(child.pid);
  const watching = repeat(
    async () => {
      if ((await readRunningTime()) > seconds * 1000) stop(`it took over ${seconds} s`);
      // Buffers are outside the heap, and only Linux says cheaply how much a process holds.
      const status = await readFile(`/proc/${child.pid}/status`, "utf8").catch(() => "");
      const [, kilobytes] = /VmRSS:\s*(\d+)/.exec(status) ?? [];
      if (Number(kilobytes) / 1024 > memoryMb + NODE_MB) stop(tooLarge);
    },
    { pauseMs: 50, onError: () => {} },
  );
  const abort = () => stop();
  signal?.addEventListener("abort", abort);
  try {
    const [code] = await once(child, "close");
    signal?.throwIfAborted();
    const [stdout = "", stderr = "", answer = ""] = outputs.map((all) => `${Buffer.concat(all)}`);
    if (code !== 0 && stderr.includes("heap out of memory")) over ??= tooLarge;
    return { code, stdout, stderr, answer, exceededLimit: over };
  } finally {
    signal?.removeEventListener("abort", abort);
    await watching.stop();
  }
}
