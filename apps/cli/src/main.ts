import { startHook } from "./hooks/start-hook.js";

/** The output of `--help`, `--version` and their aliases, which `bundle.js` records at build time. */
declare const FIXED_REPLIES: Readonly<Record<string, string>>;

const [command = "", ...rest] = process.argv.slice(2);
if (rest.length === 0 && Object.hasOwn(FIXED_REPLIES, command)) {
  // Unlike `process.stdout.write`, `console.log` ignores a closed pipe.
  console.log(FIXED_REPLIES[command]);
} else {
  // A hook starts for each of an agent's tool calls, and has no time to load the other commands.
  const asHook =
    command === "hook" ? startHook(import.meta.filename, rest) : Promise.resolve(false);
  void asHook.then((isAnswered) => isAnswered || import("./run-command.js"));
}
