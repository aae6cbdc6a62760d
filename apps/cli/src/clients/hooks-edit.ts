import { z } from "zod";
import type { Hooks } from "./client.js";
import type { Edit } from "./edits.js";
import { changingJson, type jsonSettings } from "./json-settings.js";
import { commandLine, type Launcher } from "./launcher.js";
import type { SetUp } from "./set-up.js";

const Group = z.object({ hooks: z.array(z.unknown()) });
const Hook = z.object({ command: z.string() });

const HOOK_TIMEOUT_SECONDS = 20;

const gateEventsOf = ({ gate }: Hooks) => (gate ? [gate.before, ...gate.after] : []);

/** Each event to hook, with its element for the client's file. */
export function hookEntries(hooks: Hooks, words: string[], guards: boolean) {
  const line = commandLine(words, hooks.usesPowerShell);
  // A client lets a call through if its hook is missing or crashes, unless the exit code is 2.
  const orRefuse =
    hooks.usesPowerShell && process.platform === "win32"
      ? "; if (-not $?) { exit 2 }"
      : " || exit 2";
  const commands = [
    ...Object.keys(hooks.events).map((event) => ({ event, command: line })),
    ...(guards ? gateEventsOf(hooks) : []).map((event) => ({
      event,
      command: words.includes("--observe") ? line : line + orRefuse,
    })),
  ];
  return commands.map((one) => ({ ...one, entry: hooks.entry(one.command, HOOK_TIMEOUT_SECONDS) }));
}

export function hooksEdit(hooks: Hooks, launcher: Launcher, { guard }: SetUp): Edit {
  const { file, header = {} } = hooks;
  const flags = hooks.gate
    ? { enforce: [], observe: ["--observe"], off: ["--memory-only"] }[guard]
    : [];
  const wanted = hookEntries(
    hooks,
    [launcher.node, launcher.script, "hook", launcher.client, ...flags],
    guard !== "off",
  );
  const events = [...Object.keys(hooks.events), ...gateEventsOf(hooks)];

  /** The path of each of Keelson's own hooks under an event, last first. A user's may share its group. */
  const oursIn = ({ list }: ReturnType<typeof jsonSettings>, event: string) =>
    list(["hooks", event])
      .flatMap((element, at) => {
        const group = Group.safeParse(element).data?.hooks ?? [element];
        return group.map((hook, n) => ({
          command: Hook.safeParse(hook).data?.command ?? "",
          path: ["hooks", event, at, ...(group.length > 1 ? ["hooks", n] : [])],
        }));
      })
      .filter((hook) => launcher.isIn(hook.command))
      .reverse();

  return {
    file,
    install: changingJson(file, (settings) => {
      for (const [name, value] of Object.entries(header))
        settings.set([name], settings.get([name]) ?? value);
      for (const event of events) {
        const [ours, own] = [oursIn(settings, event), wanted.find((one) => one.event === event)];
        if (ours.length === 1 && ours[0]?.command === own?.command) continue;
        for (const { path } of ours) settings.remove(path);
        if (!own) continue;
        const { length } = settings.list(["hooks", event]);
        if (length === 0) settings.set(["hooks", event], [own.entry]);
        else settings.set(["hooks", event, length], own.entry);
      }
    }),
    uninstall: changingJson(file, (settings) => {
      for (const event of events)
        for (const { path } of oursIn(settings, event)) settings.remove(path);
    }),
  };
}
