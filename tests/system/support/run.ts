import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** What a program printed. If it fails, the error has all of its output. */
export async function run(program, args, options = {}) {
  const { stdout } = await promisify(execFile)(program, args, {
    maxBuffer: 2 ** 26,
    ...options,
  }).catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)));
  return stdout;
}
