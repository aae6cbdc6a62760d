import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { getErrorMessage } from "@keelson/core-contracts";
import { databaseFault } from "../faults.js";
import { type ClearingStep, serveClearing } from "./clear-pages.js";
import { diagnoseDisk } from "./sqlite-fault.js";

/** The process that runs `serveClearing`. */
export interface Clearing {
  /** Resolves to whether the step succeeded. Throws if the process has ended. */
  attempt(step: ClearingStep): Promise<boolean>;
  stop(): Promise<void>;
}

/**
 * Starts the clearing as a process of its own, because closing the file in this one would drop
 * SQLite's locks on it. Resolves to undefined where that process does not run, as in an app that
 * was bundled without the driver's package.
 */
export async function startClearing(path: string): Promise<Clearing | undefined> {
  let clearing: Clearing | undefined;
  try {
    clearing = spawnClearing(path);
    await clearing.attempt("catchUp");
    return clearing;
  } catch {
    await clearing?.stop();
    return undefined;
  }
}

function spawnClearing(path: string): Clearing {
  // A bundler may have moved any file but the driver's binary, so the driver is found from that.
  const binary = Object.keys(createRequire(path).cache).find((file) =>
    file.endsWith("better_sqlite3.node"),
  );
  const load = `require("node:module").createRequire(${JSON.stringify(binary)})`;
  const program = `(${serveClearing})(${load}, ...${JSON.stringify([binary, path])})`;
  const child = spawn(process.execPath, ["-e", program], {
    env: {
      ...process.env,
      // The host's preloaded scripts and debugger must not run beside the open file.
      NODE_OPTIONS: undefined,
      // Under `node --watch`, this would make the process send messages of its own.
      WATCH_REPORT_DEPENDENCIES: undefined,
      ELECTRON_RUN_AS_NODE: "1",
    },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    windowsHide: true,
  });
  let failure = "";
  child.stderr?.on("data", (text) => {
    failure ||= /^\w*Error.*/m.exec(`${text}`)?.[0] ?? "";
  });
  const ended = once(child, "close").then(() => failure || "its process ended", getErrorMessage);

  return {
    async attempt(step) {
      const answered = new Promise<boolean>((resolve) => child.once("message", resolve));
      child.send?.(step, () => {});
      const answer = await Promise.race([answered, ended]);
      if (typeof answer === "boolean") return answer;
      const message = diagnoseDisk(path)?.message ?? `${path} could not be cleared: ${answer}.`;
      throw databaseFault("database_unavailable", message);
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
