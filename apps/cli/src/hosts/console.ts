import { once } from "node:events";
import { type Caller, getErrorCode, OWNER, readReplyText } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import type { Command } from "commander";
import { GROUPS } from "../operations/presentation.js";
import { readEnvKey } from "../read-env-key.js";
import { hasTerminal } from "../terminal/ask.js";
import { printResult } from "../terminal/print.js";
import { warn } from "../terminal/report.js";
import { createPolicyOption, withKeelson } from "../with-keelson.js";
import { DEFAULT_PORT, parsePort, serve } from "./serve.js";

interface ConsoleFlags {
  readonly port: number;
  readonly open: boolean;
  readonly policy?: string;
}

export function addConsole(program: Command, signal: AbortSignal): void {
  program
    .command("console")
    .description(
      "Open the console in your browser, signed in. It starts the gateway if none is up.",
    )
    .helpGroup(GROUPS.start)
    .option("--port <n>", "the gateway's port", parsePort, DEFAULT_PORT)
    .option("--no-open", "only print the link")
    .addOption(createPolicyOption())
    .action(async ({ port, open, policy }: ConsoleFlags) => {
      const url = `http://127.0.0.1:${port}`;
      const found = await withKeelson({ withTools: false, background: false }, async (keelson) => {
        const shell = { key: readEnvKey(), hasTerminal: hasTerminal() };
        const person = await keelson.host.identifyPerson(shell, "web");
        const standing = await probeGateway(keelson, person, url);
        if (standing === "ours") await offerLink(program, keelson, person, url, open);
        return { person, standing };
      });
      if (found.standing === "ours") return;

      const flags = { port: found.standing === "none" ? port : 0, policy, logLevel: "warn" };
      await serve(program, flags, signal, (keelson, own) =>
        offerLink(program, keelson, found.person, own, open, true),
      );
    });
}

/**
 * Finds out what answers at `url`. A sign-in token is sent only to a gateway that has proved that
 * it uses this store.
 */
async function probeGateway({ host: { sessions } }: Keelson, person: Caller, url: string) {
  const { id, proof } = await sessions.link(person);
  const signal = AbortSignal.timeout(3000);
  try {
    const response = await fetch(`${url}/console/proof/${id}`, {
      redirect: "manual",
      signal,
    });
    return (await readReplyText(response, 1000, signal)) === proof ? "ours" : "another";
  } catch (error) {
    return getErrorCode((error as Error).cause) === "ECONNREFUSED" || url.endsWith(":0")
      ? "none"
      : "another";
  }
}

async function offerLink(
  program: Command,
  { host: { sessions } }: Keelson,
  person: Caller,
  url: string,
  opens: boolean,
  isServing = false,
) {
  const link = `${url}/console/link/${(await sessions.link(person)).token}`;
  printResult(program, { url, link }, [
    "This link signs you in once, within five minutes:",
    link,
    isServing ? "The gateway runs until you press Ctrl-C." : [],
  ]);
  if (!opens || program.opts().json) return;
  const { default: open } = await import("open");
  await open(link).catch(() => warn("No browser could be opened. Paste the link into one."));
}

/** Serves the console until interrupted, for a store other than the user's own, such as the demo's. */
export async function showInConsole(
  program: Command,
  keelson: Keelson,
  project: string,
  opens: boolean,
  signal: AbortSignal,
) {
  const { createGateway, listen } = await import("@keelson/gateway");
  const { url, close } = await listen(
    createGateway(keelson, { version: program.version() ?? "", project, onError: warn }),
    0,
  );
  await offerLink(program, keelson, OWNER, url, opens, true);
  if (!signal.aborted) await once(signal, "abort");
  await close(500);
}
