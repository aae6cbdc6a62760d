// Runs the built command once for each message, so that its bundle is loaded only once.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

const [folder, endMark] = process.argv.slice(2);
const idleFolder = process.cwd();
const [, build] = /\bhook-(\w+)\.cjs/.exec(readdirSync(folder).join());
const scripts = new Map();

/** Runs one of the command's scripts as `load-script.ts` does, but only once. */
function loadScript(name) {
  if (!scripts.has(name)) {
    const file = join(folder, `${name}-${build}.cjs`);
    const outside = createRequire(file);
    const require = (id) => (id.startsWith("script:") ? loadScript(id.slice(7)) : outside(id));
    const module = {};
    runInThisContext(readFileSync(file, "latin1"), file)(
      module,
      require,
      file,
      folder,
      pathToFileURL(file).href,
    );
    scripts.set(name, module.exports);
  }
  return scripts.get(name);
}

async function runHook(args, input) {
  const request = {
    id: `hook_${randomBytes(12).toString("hex")}`,
    args,
    cwd: process.cwd(),
    env: process.env,
  };
  const readInput = async () => ({ bytes: Buffer.from(input), dueAt: Date.now() + 12_000 });
  const { stdout, stderr, exitCode } = await loadScript("hook").answerAlone(
    request,
    readInput,
    build,
  );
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
  let hasReturned = false;
  const running =
    argv[2] === "hook" ? runHook(argv.slice(3), input) : loadScript("command").runCommand(() => {});
  void running.then(() => {
    hasReturned = true;
  });
  await drained;
  // As `main.ts` ends a command that is left waiting for nothing.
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
