import { text } from "node:stream/consumers";
import { type Caller, LOCAL_AGENT, messageOf, pause } from "@keelson/core-contracts";
import type { Hooks } from "../clients/client.js";
import { type ClientName, clientNamed } from "../clients/clients.js";
import { printJson } from "../terminal/print.js";
import { withKeelson } from "../with-keelson.js";
import { type Payload, readPayload } from "./payload.js";
import { captureAt, contextAt } from "./remember-turn.js";

/** The client itself reports what its user typed, with no model in between. */
const CLIENT: Caller = { ...LOCAL_AGENT, speaksAs: { user: "user", system: "agent" } };
/** Inside the timeout that is installed, so that the user hears why, and still gets the context. */
const DEADLINE_MS = 12_000;

type Said = Parameters<Hooks["answer"]>[1];

/** Memory must never stop someone's work, so a failure is a warning and the exit code is 0. */
export async function runHook(name: ClientName): Promise<void> {
  const { hooks } = clientNamed(name);
  if (!hooks) return;
  const said: Said = {};
  let event = "";

  const finished = new AbortController();
  const work = text(process.stdin).then((input) => {
    const payload = readPayload(input);
    event = payload.event;
    // Cursor runs Claude Code's hooks as well as its own.
    return payload.isFromCursor && name !== "cursor"
      ? undefined
      : serve(name, hooks, payload, said);
  });
  const ended = work
    .catch((error) => {
      said.warning = `Keelson: ${messageOf(error)} See: keelson doctor`;
    })
    .finally(() => finished.abort());
  await Promise.race([ended, pause(DEADLINE_MS, finished.signal)]);

  const isLate = !finished.signal.aborted;
  if (isLate) said.warning = "Keelson: The store is busy, so this turn may not be remembered.";
  const answer = hooks.answer(event, said);
  if (answer) printJson(answer);
  if (said.warning) process.stderr.write(`${said.warning}\n`);
  if (isLate) process.stdout.write("", () => process.exit(0));
}

function serve(name: ClientName, hooks: Hooks, payload: Payload, said: Said) {
  const moment = Object.hasOwn(hooks.events, payload.event)
    ? hooks.events[payload.event]
    : undefined;
  if (!moment) return undefined;
  const { KEELSON_KEY: key, CLAUDE_PROJECT_DIR: started } = process.env;

  return withKeelson({ withTools: false, background: false }, async (keelson) => {
    // Claude Code's own folder follows each `cd`, and its MCP server's does not.
    const folders = [name === "claude-code" && started, payload.folder ?? process.cwd()];
    const workplaces = folders.flatMap((folder) => (folder ? keelson.workplaceOf(folder) : []));
    if (workplaces.some(({ excluded }) => excluded)) return;

    const caller = key?.trim() ? await keelson.authenticate(key.trim()) : CLIENT;
    const methods = keelson.as({ ...caller, workplace: workplaces[0] });
    said.context = (await contextAt(moment, methods, payload)) || undefined;
    await captureAt(moment, methods, hooks, payload);
  });
}
