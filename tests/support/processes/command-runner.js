// Runs the built command once for each message, so that its bundle is loaded only once.
import { once } from "node:events";
import { pathToFileURL } from "node:url";

const [entry, endMark] = process.argv.slice(2);
const idleFolder = process.cwd();
let count = 0;

process.on("message", async ({ argv, cwd, env }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = argv;
  process.chdir(cwd);

  // The command has ended when a process of its own would exit: once nothing is left to wait for.
  process.channel.unref();
  const drained = once(process, "beforeExit");
  // The query makes Node evaluate the entry again. The chunks that it imports stay loaded.
  let hasReturned = false;
  void import(`${pathToFileURL(entry)}?${++count}`).then(() => {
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
