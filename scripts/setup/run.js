import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const bins = [".tools", "."].map((folder) => join(root, folder, "node_modules", ".bin"));

/** How the npm that started this script was called, such as `npm install --global`, is not meant for the installs here. */
const OUTER_NPM =
  /^npm_config_(global|location|install_links|dry_run|json|omit|include|production|only|force|ignore_scripts|user_agent)$/i;

/** The workspace's own pnpm and tools come first, whatever the machine has. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_NPM.test(name))),
  PATH: [...bins, process.env.PATH].join(delimiter),
  // Part of turbo's cache key, which otherwise ignores the version of Node.
  KEELSON_NODE_ABI: process.versions.modules,
  TURBO_TELEMETRY_DISABLED: "1",
};

/**
 * @param {string[]} command
 * @param {import("node:child_process").StdioOptions} stdio
 */
export function start([program = "", ...args], stdio, cwd = root) {
  // On Windows these tools are .cmd files, which only a shell starts.
  const shell = process.platform === "win32";
  const words = shell ? args.map((arg) => `"${arg}"`) : args;
  return spawn(program, words, { cwd, env, stdio, shell });
}

/**
 * Hands the terminal to a command, if there is one, and takes its exit code.
 * @param {string[]} command
 */
export async function handOver(command) {
  if (command.length === 0) return;
  const [code] = await once(start(command, "inherit"), "exit");
  process.exitCode = code ?? 1;
}
