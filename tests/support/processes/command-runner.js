// Runs the built command once for each message, so that its bundle is loaded only once.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

const [entry, endMark] = process.argv.slice(2);
const idleFolder = process.cwd();
let count = 0;
let hook;

/** Hooks have a bundle of their own, which is a function as `load-hook.ts` calls it. */
async function runHook(args, input) {
  const name = readdirSync(dirname(entry)).find((one) => /^hook-\w+\.cjs$/.test(one));
  if (!hook) {
    hook = {};
    const source = readFileSync(join(dirname(entry), name), "latin1");
    runInThisContext(source)(
      hook,
      createRequire(entry),
      (id) => import(id.startsWith(".") ? new URL(id, pathToFileURL(entry)) : id),
    );
  }
  const request = {
    id: `hook_${randomBytes(12).toString("hex")}`,
    args,
    cwd: process.cwd(),
    env: process.env,
  };
  const readInput = async () => ({ bytes: Buffer.from(input), dueAt: Date.now() + 12_000 });
  const { stdout, stderr, exitCode } = await hook.exports.answerAlone(request, readInput, name);
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
}

process.on("message", async ({ argv, cwd, env, input }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = argv;
  process.chdir(cwd);

  // The command has ended when a process of its own would exit: once nothing is left to wait for.
  process.channel.unref();
  const drained = once(process, "beforeExit");
  // The query makes Node evaluate the entry again. The chunks that it imports stay loaded.
  let hasReturned = false;
  const running =
    argv[2] === "hook"
      ? runHook(argv.slice(3), input)
      : import(`${pathToFileURL(entry)}?${++count}`);
  void running.then(() => {
    hasReturned = true;
  });
  await drained;
  // Node's own code for a top-level await that never settles.
  if (!hasReturned) process.exit(13);
  process.channel.ref();

  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  process.removeAllListeners("SIGINT").removeAllListeners("SIGTERM");
  process.stdout.removeAllListeners("error");
  // Windows cannot remove a folder that a process is in.
  process.chdir(idleFolder);
  for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${code}\n`);
});
