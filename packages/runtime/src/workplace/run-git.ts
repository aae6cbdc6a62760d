import { tmpdir } from "node:os";

const TIMEOUT_MS = 5000;

/** The repository may be a stranger's, so git may fetch nothing for it, and so runs none of its commands. */
export const runGit = (env: NodeJS.ProcessEnv, git: string, ...args: string[]) =>
  runProgram("git", ["--no-replace-objects", `--git-dir=${git}`, ...args], {
    ...env,
    GIT_ALLOW_PROTOCOL: "",
    GIT_NO_LAZY_FETCH: "1",
    GIT_GRAFT_FILE: "",
    GIT_COMMON_DIR: undefined,
    GIT_OBJECT_DIRECTORY: undefined,
  });

/** Gives what a program prints, or nothing if it fails or is not installed. */
export function runProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  // Loaded here, since most hooks never come this far.
  const { execFile } = process.getBuiltinModule("node:child_process");
  // Windows would look for the program in the working folder.
  const options = { cwd: tmpdir(), env, timeout: TIMEOUT_MS };
  return new Promise<string>((settle) => {
    execFile(program, args, { ...options, windowsHide: true }, (error, stdout) =>
      settle(error ? "" : stdout.trim()),
    );
  }).catch(() => "");
}
