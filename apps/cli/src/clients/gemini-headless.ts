import { existsSync, readFileSync, readlinkSync } from "node:fs";
import type { HookRequest } from "../hooks/hook-request.js";

/* Gemini CLI tells a hook nothing of how it was started, and without its own screen it waits for ever on a hook's "ask". */

interface ProcessInfo {
  readonly parent: number;
  readonly words: readonly string[];
  readonly hasTerminal: boolean;
}

/** The hook's shell, a wrapper or two, and then the client. */
const MAX_ANCESTORS = 4;
const GEMINI = /(?:^|\/)gemini(?:\.js)?$|\/gemini-cli\//;

/** Finds Gemini CLI among the hook's ancestors, and applies its own test for a run with no screen. */
export async function isGeminiHeadless({ parent, env }: Pick<HookRequest, "parent" | "env">) {
  // Windows has no quick way to tell, and a refusal never hangs.
  if (process.platform === "win32") return true;
  try {
    for (let [id, left] = [parent ?? 0, MAX_ANCESTORS]; id > 1 && left > 0; left -= 1) {
      const ancestor = await readProcess(id);
      const { words } = ancestor;
      const [program = "", script = ""] = words.filter((word) => !word.startsWith("-"));
      id = ancestor.parent;
      if (!GEMINI.test(program) && !GEMINI.test(script)) continue;
      // An editor that drives it shows its questions.
      if (words.some((word) => /^--(?:experimental-)?acp$/.test(word))) return false;
      const isInCi = env.CI === "true" || env.GITHUB_ACTIONS === "true";
      return (
        isInCi ||
        !ancestor.hasTerminal ||
        words.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word))
      );
    }
    return false;
  } catch {
    return true;
  }
}

async function readProcess(id: number): Promise<ProcessInfo> {
  if (existsSync("/proc/self/status")) {
    const read = (name: string) => readFileSync(`/proc/${id}/${name}`, "utf8");
    return {
      parent: Number(/^PPid:\s+(\d+)/m.exec(read("status"))?.[1]),
      words: read("cmdline").split("\0"),
      get hasTerminal() {
        return [0, 1].every((fd) =>
          /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${id}/fd/${fd}`)),
        );
      },
    };
  }
  const { execFileSync } = await import("node:child_process");
  const listed = execFileSync("/bin/ps", ["-ww", "-o", "ppid=,tty=,args=", "-p", `${id}`]);
  const [parent, terminal = "?", ...words] = listed.toString().trim().split(/\s+/);
  return { parent: Number(parent), words, hasTerminal: !terminal.startsWith("?") };
}
