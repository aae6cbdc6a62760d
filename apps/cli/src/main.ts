import { startHook } from "./hooks/start-hook.js";
import type * as commands from "./run-command.js";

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
  void asHook.then((isAnswered) => (isAnswered ? undefined : startCommand()));
}

async function startCommand(): Promise<void> {
  const { loadScript } = await import("./loading/load-script.js");
  // These load much that no other command needs.
  const group = /^(mcp|serve|console|demo|manage|run)$/.test(command) ? "host" : "command";
  const { exports, keepCompiled } = loadScript<typeof commands>(
    import.meta.dirname,
    "command",
    group,
  );
  // As for a top-level await, a command that is left waiting for nothing must not seem to have succeeded.
  const failUnfinished = () => {
    process.exitCode ||= 13;
  };
  process.once("beforeExit", failUnfinished);
  await exports.runCommand(keepCompiled);
  process.off("beforeExit", failUnfinished);
}
