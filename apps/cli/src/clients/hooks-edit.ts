import { z } from "zod";
import type { ClientHooks } from "./client.js";
import { createJsonEdit, type JsonSettings } from "./json-settings.js";
import { formatCommandLine, type Launcher } from "./launcher.js";
import type { ClientSetUp } from "./set-up.js";
import type { SettingsEdit } from "./settings-files.js";

const Group = z.object({ hooks: z.array(z.unknown()) });
const Hook = z.looseObject({ command: z.string() });

const HOOK_TIMEOUT_SECONDS = 20;

const listGateEvents = ({ gate }: ClientHooks) => (gate ? [...gate.before, ...gate.after] : []);

/** Lists the events to hook, each with its command and its entry for the client's settings file. */
export function buildHookEntries(hooks: ClientHooks, words: string[], guards: boolean) {
  const line = formatCommandLine(words, hooks.usesPowerShell);
  // A client lets a call through if its hook is missing or crashes, unless the exit code is 2.
  const orRefuse =
    hooks.usesPowerShell && process.platform === "win32"
      ? "; if (-not $?) { exit 2 }"
      : " || exit 2";
  const { before = [], alsoBefore = [], failClosed } = hooks.gate ?? {};
  const enforces = !words.includes("--observe");
  const commands = [
    ...Object.keys(hooks.events).map((event) => ({ event, command: line, more: undefined })),
    ...(guards ? listGateEvents(hooks) : []).map((event) => ({
      event,
      command: enforces ? line + orRefuse : line,
      more: enforces && [...before, ...alsoBefore].includes(event) ? failClosed : undefined,
    })),
  ];
  return commands.map((one) => ({
    ...one,
    entry: hooks.entry(one.command, HOOK_TIMEOUT_SECONDS, one.more),
  }));
}

export function createHooksEdit(
  hooks: ClientHooks,
  launcher: Launcher,
  { guard }: ClientSetUp,
): SettingsEdit {
  const { file, header = {} } = hooks;
  const flags = hooks.gate
    ? { enforce: [], observe: ["--observe"], off: ["--memory-only"] }[guard]
    : [];
  const wanted = buildHookEntries(
    hooks,
    [launcher.node, launcher.script, "hook", launcher.client, ...flags],
    guard !== "off",
  );
  const events = [...Object.keys(hooks.events), ...listGateEvents(hooks)];

  /**
   * Finds Keelson's hooks under an event, last first, so that removing one does not shift the
   * others' paths. A user's own hook may be in the same group.
   */
  const findOwnHooks = ({ list }: JsonSettings, event: string) =>
    list(["hooks", event])
      .flatMap((element, at) => {
        const group = Group.safeParse(element).data?.hooks ?? [element];
        return group.map((hook, n) => ({
          fields: Hook.safeParse(hook).data,
          path: ["hooks", event, at, ...(group.length > 1 ? ["hooks", n] : [])],
        }));
      })
      .filter((hook) => launcher.matches(hook.fields?.command ?? ""))
      .reverse();

  return {
    file,
    install: createJsonEdit(file, (settings) => {
      for (const [name, value] of Object.entries(header))
        settings.set([name], settings.get([name]) ?? value);
      for (const event of events) {
        const [ours, own] = [
          findOwnHooks(settings, event),
          wanted.find((one) => one.event === event),
        ];
        const isCurrent = Object.entries({ command: own?.command, ...own?.more }).every(
          ([name, value]) => ours[0]?.fields?.[name] === value,
        );
        if (ours.length === 1 && isCurrent) continue;
        for (const { path } of ours) settings.remove(path);
        if (!own) continue;
        const { length } = settings.list(["hooks", event]);
        if (length === 0) settings.set(["hooks", event], [own.entry]);
        else settings.set(["hooks", event, length], own.entry);
      }
    }),
    uninstall: createJsonEdit(file, (settings) => {
      for (const event of events)
        for (const { path } of findOwnHooks(settings, event)) settings.remove(path);
    }),
  };
}
