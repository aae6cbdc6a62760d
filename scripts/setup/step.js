import { once } from "node:events";
import { start } from "./run.js";

const TICK_SECONDS = 10;

/**
 * Runs one step of the set-up. It shows that it is alive on stderr, so that stdout stays the
 * user's command's own, and shows its output only if it fails.
 * @param {string} title
 * @param {string[]} command
 * @param {string} advice What to try if it fails.
 * @param {string} [cwd] In place of the root.
 */
export async function step(title, command, advice, cwd) {
  const began = performance.now();
  const seconds = () => Math.round((performance.now() - began) / 1000);
  process.stderr.write(`${title} `);
  const ticking = setInterval(() => process.stderr.write(`${seconds()}s `), TICK_SECONDS * 1000);

  let output = "";
  const child = start(command, ["ignore", "pipe", "pipe"], cwd);
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk) => {
      output += chunk;
    });
  }
  const [code] = await once(child, "close").catch((error) => {
    output += error.message;
    return [1];
  });
  clearInterval(ticking);

  if (code === 0) return void process.stderr.write(`done in ${seconds()}s\n`);
  process.stderr.write(`failed\n\n${output}\n\`${command.join(" ")}\` failed. ${advice}\n`);
  process.exit(1);
}
