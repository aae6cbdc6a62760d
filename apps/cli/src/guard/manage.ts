import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { basename, join } from "node:path";
import { coreFault, getErrorCode } from "@keelson/core-contracts";
import { type Environment, openHome, readPolicy } from "@keelson/runtime";
import { resolvePolicyFile } from "@keelson/runtime/gate";
import { SHORT_CODING_POLICY } from "@keelson/safety";
import spawn from "cross-spawn";
import { CLIENT_NAMES, type ClientName, getClient } from "../clients/clients.js";
import { buildHookEntries } from "../clients/hooks-edit.js";
import { prepareInstall } from "../clients/install.js";
import { formatCounts } from "../terminal/layout.js";
import type { LaunchPlan } from "./launch-request.js";
import { LAUNCHES } from "./launches.js";
import { type CallTally, readTally } from "./tally.js";

export interface ManageOptions {
  readonly policy?: string;
  readonly client?: ClientName;
  readonly observe?: boolean;
  readonly json?: boolean;
}

const printNotice = (line: string) => process.stderr.write(`keelson: ${line}\n`);

/** Runs one agent with the hooks, and changes none of its settings. Returns its exit code. */
export async function manageAgent(
  [program = "", ...given]: string[],
  options: ManageOptions,
): Promise<number> {
  const home = await openHome(process.env);
  await mkdir(join(home, "managed"), { recursive: true });
  const folder = await mkdtemp(join(home, "managed", "run-"));
  try {
    let policy = resolvePolicyFile(process.env, options.policy);
    if (!options.policy && !existsSync(policy)) {
      printNotice("There is no policy, so the coding preset applies.");
      policy = join(folder, "policy.yaml");
      await writeFile(policy, SHORT_CODING_POLICY);
    }
    const observes = options.observe || readPolicy(policy).definition.mode === "observe";
    if (observes) printNotice("ONLY OBSERVING: verdicts are recorded, and no call is stopped.");

    const tally = join(folder, "tally");
    await writeFile(tally, "");
    const name =
      options.client ??
      CLIENT_NAMES.find(
        (one) =>
          getClient(one).hooks?.gate?.program === basename(program).replace(/\.(exe|cmd)$/, ""),
      );
    if (!name)
      printNotice(
        `${program} is no agent that Keelson knows, so only hooks that are installed already apply. If it is one, name it with --client.`,
      );
    const {
      args = [],
      env = {},
      warning,
      finish,
    } = name ? await prepareLaunch(name, home, folder, given, { KEELSON_POLICY: policy }) : {};
    if (warning) printNotice(warning);

    const own = {
      KEELSON_HOME: home,
      KEELSON_POLICY: policy,
      KEELSON_TALLY: tally,
      KEELSON_GUARD: observes ? "observe" : "enforce",
    };
    const code = await runAgent(program, [...args, ...given], { ...process.env, ...env, ...own });
    await finish?.();
    printTally(readTally(tally), observes, options.json);
    return code;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Works out the arguments and variables that give the client the hooks and server that are not installed already. */
async function prepareLaunch(
  name: ClientName,
  home: string,
  folder: string,
  given: string[],
  serverEnv: Environment,
): Promise<LaunchPlan> {
  const { client, setUp, launcher, changes } = prepareInstall(home, name);
  const isInstalled = existsSync(launcher.script) && (await changes("install")).length === 0;
  const [command, script] = [process.execPath, process.argv[1] ?? ""];
  const words = [command, script, "hook", name, ...(isInstalled ? ["--guard-only"] : [])];
  const entries =
    client.hooks && !(isInstalled && setUp.guard !== "off")
      ? buildHookEntries(client.hooks, words, true)
      : [];
  const hooks = Object.fromEntries(entries.map(({ event, entry }) => [event, [entry]]));
  const server = isInstalled
    ? undefined
    : { command, args: [script, "mcp"], env: { KEELSON_HOME: home, ...serverEnv } };
  return (await LAUNCHES[name]?.({ client, given, folder, hooks, server })) ?? {};
}

async function runAgent(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", env });
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
  // A terminal sends Ctrl-C and Ctrl-\ to the agent too. Forwarding them would look like a second
  // press, which quits the agent.
  const forward = (signal: NodeJS.Signals) =>
    (process.stdin.isTTY && (signal === "SIGINT" || signal === "SIGQUIT")) || child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (cause) {
    throw coreFault(
      "file_not_found",
      `${program} could not be started (${getErrorCode(cause)}). Check that it is on your PATH.`,
      { cause },
    );
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}

/** Prints on stderr, since stdout belongs to the agent. */
function printTally(tally: CallTally, observes: boolean, asJson = false): void {
  const { allowed, held, denied, redacted, withheld } = tally;
  if (asJson)
    return void process.stderr.write(`${JSON.stringify({ ...tally, observed: observes })}\n`);
  const calls = allowed + held + denied;
  if (calls === 0) return void printNotice("No tool call reached the checkpoint.");
  const results =
    redacted + withheld > 0 ? ` Results: ${redacted} redacted, ${withheld} withheld.` : "";
  const next = observes
    ? " ONLY OBSERVED: nothing was stopped."
    : held > 0
      ? " See: keelson inbox"
      : "";
  printNotice(
    `${formatCounts({ calls })}: ${allowed} allowed, ${held} held, ${denied} denied.${results}${next}`,
  );
}
