import { runCachedHook } from "./hooks/load-hook.js";

// A hook starts for each of an agent's tool calls, and has no time to load the other commands.
const [command, ...rest] = process.argv.slice(2);
const asHook =
  command === "hook" ? runCachedHook(import.meta.filename, rest) : Promise.resolve(false);
void asHook.then((isAnswered) => isAnswered || import("./run-command.js"));
