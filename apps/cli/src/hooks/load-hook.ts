import { hash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import type { answerAlone } from "./answer-alone.js";
import type { HookAnswer, HookInput, HookRequest } from "./hook-request.js";
import { readBuildId } from "./hook-socket.js";

/** The name of `answer-alone.ts` as one script, which `bundle.js` fills in. */
declare const HOOK_SCRIPT: string;

/** Runs a hook from V8's code cache, since compiling would take most of its time. Undefined if its arguments are not a hook's. */
export async function runCachedHook(
  beside: string,
  request: HookRequest,
  readInput: () => Promise<HookInput>,
): Promise<HookAnswer | undefined> {
  const load = createRequire(beside);
  const filename = load.resolve(`./${HOOK_SCRIPT}`);
  const file = `${filename}.${process.versions.v8}.cache`;
  const { events, cachedData } = readCache(file);
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = { exports: {} as { answerAlone: typeof answerAlone } };
  script.runInThisContext()(module, load, (name: string) => import(name));

  const answer = await module.exports.answerAlone(request, readInput, readBuildId(dirname(beside)));
  const { event = "" } = answer ?? {};
  // The cache holds only the functions that have run, and each kind of event runs different ones.
  const covered = script.cachedDataRejected ? [] : events;
  if (/^\w{1,30}$/.test(event) && !covered.includes(event))
    writeCache(file, [...covered, event], script.createCachedData());
  return answer;
}

/** Checks the cache's checksum, since V8 would run a damaged cache without noticing. */
function readCache(file: string): { events: string[]; cachedData?: Buffer } {
  try {
    const bytes = readFileSync(file);
    const end = bytes.indexOf("\n");
    const [checksum, ...events] = bytes.toString("utf8", 0, end).split(" ");
    const cachedData = bytes.subarray(end + 1);
    return checksum === hash("sha1", cachedData) ? { events, cachedData } : { events: [] };
  } catch {
    return { events: [] };
  }
}

function writeCache(file: string, events: string[], data: Buffer): void {
  try {
    writeFileSync(
      `${file}.${process.pid}`,
      Buffer.concat([Buffer.from(`${[hash("sha1", data), ...events].join(" ")}\n`), data]),
    );
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // In a read-only folder, hooks are only slower.
  }
}
