// A hook starts for each of an agent's tool calls, and has no time to load the other commands.
const [command, ...rest] = process.argv.slice(2);
const isHook = command === "hook" && (await (await import("./hooks/run-hook.js")).runHook(rest));
if (!isHook) await import("./run-command.js");

export {};
