import { readFileSync } from "node:fs";
import { type ClientName, getClient } from "../clients/clients.js";
import type { HookOptions } from "./hook-options.js";
import type { HookPayload } from "./payload.js";

/* Cursor and VS Code run the hooks in Claude Code's settings as well as their own, and send them their own payloads. */

/** The hook's options for the client that sent the payload. Undefined if that client's own hooks answer it. */
export function adaptToSender(options: HookOptions, payload: HookPayload): HookOptions | undefined {
  const name = findSender(payload) ?? options.name;
  if (name === options.name) return options;
  const { hooks } = getClient(name);
  const [firstGate = ""] = hooks?.gate?.before ?? [];
  const own = readOwnHooks(name);
  if (!hooks || own.includes(`"${firstGate}"`) || own.includes("--memory-only")) return undefined;
  const remembers = options.remembers && own === "";
  return { ...options, name, hooks, gate: options.gate && hooks.gate, remembers };
}

function findSender({ isFromCursor, transcript = "" }: HookPayload): ClientName | undefined {
  if (isFromCursor) return "cursor";
  return /[/\\]github\.copilot-chat[/\\]/i.test(transcript) ? "vscode" : undefined;
}

/** Whether the client's own settings have Keelson's hook for an event. */
export const isHooked = (name: ClientName, event: string) =>
  readOwnHooks(name).includes(`"${event}"`);

/** The events in the client's settings that have Keelson's hook, as text. A hook has no time to load a parser that keeps comments. */
function readOwnHooks(name: ClientName): string {
  try {
    return readFileSync(getClient(name).hooks?.file ?? "", "utf8")
      .replace(/^[ \t]*\/\/.*/gm, "")
      .split(/(?="\w{1,40}"\s{0,9}:\s{0,9}\[)/)
      .filter((part) => part.includes("keelson") && part.includes(` hook ${name}`))
      .join("");
  } catch {
    return "";
  }
}
