import { parseArgs } from "node:util";
import { messageOf, pause } from "@keelson/core-contracts/internal";
import type { ClientHooks } from "../clients/client.js";
import { CLIENT_NAMES, type ClientName, getClient } from "../clients/clients.js";
import { printJson } from "../terminal/print.js";
import { readStdin } from "../terminal/read-stdin.js";
import { guardCall, guardTurn, type HookOptions } from "./guard-hook.js";
import { type Payload, readPayload } from "./payload.js";

/** Inside the timeout that is installed, after which a client would let the call through. */
const DEADLINE_MS = 12_000;
/** Room for a result that holds a whole PDF, in base64. */
const MAX_PAYLOAD_MIB = 64;

/** Returns the event that it answered. Undefined if these are not a hook's words, which the command line's own parser then explains. */
export async function runHook(args: string[], build: string): Promise<string | undefined> {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: { observe: flag, "memory-only": flag, "guard-only": flag },
  });
  const name = CLIENT_NAMES.find((one) => one === positionals[0]);
  if (
    !name ||
    positionals.length > 1 ||
    Object.keys(values).some((one) => !/^(observe|(memory|guard)-only|json)$/.test(one))
  )
    return undefined;
  const { hooks } = getClient(name);
  if (!hooks) return "";

  // `keelson manage` decides for the one process that it starts.
  const { KEELSON_GUARD: managed } = process.env;
  const observes = managed ? managed === "observe" : values.observe === true;
  const gate = values["memory-only"] ? undefined : hooks.gate;
  let payload: Payload;
  try {
    payload = readPayload((await readStdin(MAX_PAYLOAD_MIB)).toString());
  } catch (error) {
    // It may have been about a call.
    if (gate && !observes) refuse(name, error);
    else warnOf(hooks, "", { warning: `Keelson: ${messageOf(error)} See: keelson doctor` });
    return "";
  }
  await answer({ name, hooks, gate, observes, build, remembers: !values["guard-only"] }, payload);
  return payload.event;
}

async function answer(options: HookOptions, payload: Payload): Promise<void> {
  const { name, hooks, gate } = options;
  // Cursor runs Claude Code's hooks as well as its own.
  if (payload.isFromCursor && name !== "cursor") return;

  if (gate && [gate.before, ...gate.after].includes(payload.event)) {
    const answered = await beforeDeadline(guardCall(options, gate, payload)).catch((error) =>
      refuse(name, error),
    );
    return answered && printJson(answered);
  }
  const moment = Object.hasOwn(hooks.events, payload.event)
    ? hooks.events[payload.event]
    : undefined;
  if (!moment) return;

  // Memory must never stop someone's work, so a failure is a warning and the exit code is 0.
  const said: Parameters<ClientHooks["answer"]>[1] = {};
  const warn = (warning: string | undefined) => {
    said.warning = [said.warning, warning].filter(Boolean).join("\n") || undefined;
  };
  const failed = (error: unknown) => warn(`Keelson: ${messageOf(error)} See: keelson doctor`);
  const work = async () => {
    if (gate) await guardTurn(options, moment, payload).then(warn, failed);
    if (options.remembers)
      await (await import("./memory-hook.js")).remember(name, hooks, moment, payload, said);
  };
  await beforeDeadline(work()).catch(failed);
  warnOf(hooks, payload.event, said);
}

async function beforeDeadline<Result>(work: Promise<Result>): Promise<Result> {
  const finished = new AbortController();
  const late = pause(DEADLINE_MS, finished.signal).then(() => {
    if (finished.signal.aborted) return work;
    setTimeout(() => process.exit(), 100);
    throw new Error("The store is busy or out of reach.");
  });
  return Promise.race([work, late]).finally(() => finished.abort());
}

function warnOf(
  hooks: ClientHooks,
  event: string,
  said: Parameters<ClientHooks["answer"]>[1],
): void {
  const answered = hooks.answer(event, said);
  if (answered) printJson(answered);
  if (said.warning) process.stderr.write(`${said.warning}\n`);
}

/** Exit code 2 with a reason on stderr is the one refusal that every client honours. */
function refuse(name: ClientName, error: unknown): undefined {
  const repair = `The user can see what is wrong with "keelson doctor", go on unguarded with "keelson guard pause", or remove the hooks with "keelson uninstall ${name}".`;
  process.stderr.write(
    `Keelson could not check this call, so it is refused: ${messageOf(error)} ${repair}\n`,
  );
  process.exitCode = 2;
}
