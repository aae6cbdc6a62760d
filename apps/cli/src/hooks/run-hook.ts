import { getErrorMessage, pause } from "@keelson/core-contracts";
import type { ClientHooks } from "../clients/client.js";
import { requireWithinLimit } from "../terminal/read-stdin.js";
import { adaptToSender } from "./find-sender.js";
import { canRefuse, guardCall, hearPrompt, noteUnrecorded } from "./guard-hook.js";
import type { Hook, HookHost } from "./hook-host.js";
import type { HookOptions } from "./hook-options.js";
import { type HookAnswer, type HookInput, MAX_PAYLOAD_MIB } from "./hook-request.js";
import { runMemoryHook } from "./memory-hook.js";
import { type HookPayload, readPayload } from "./payload.js";
import { storeQuotedTurn } from "./store-quoted-turn.js";

/*
 * One hook, from top to bottom: read what the client sent, take it through the checkpoint or to memory, and word the
 * answer. This runs in the hook's own process or in `keelson mcp`, so it neither reads nor prints through `process`.
 */

type TurnAnswer = Parameters<ClientHooks["answer"]>[1];

export const SILENT: HookAnswer = { stdout: "", stderr: "", exitCode: 0, event: "" };

export async function runHook(
  options: HookOptions,
  reading: HookInput | Promise<HookInput>,
  host: HookHost,
): Promise<HookAnswer> {
  let input: HookInput;
  let payload: HookPayload;
  try {
    input = await reading;
    payload = readPayload(requireWithinLimit(input.bytes, MAX_PAYLOAD_MIB).toString(), options.cwd);
  } catch (error) {
    // The payload may have been about a call.
    if (options.gate && !options.observes) return refuseCall(options, error);
    return formatTurnAnswer(options.hooks, "", { warning: describeFailure(error) });
  }

  const { event } = payload;
  const adapted = adaptToSender(options, payload);
  if (!adapted) return { ...SILENT, event };
  const hook = { ...adapted, host };
  const { gate } = hook;
  const deadline = createDeadline(input.dueAt);
  const answer =
    gate && (canRefuse(gate, event) || gate.after.includes(event))
      ? await deadline
          .race(storeQuotedTurn(hook, gate, payload).then(() => guardCall(hook, gate, payload)))
          .then(
            (printed) => formatJson(printed ?? gate.silence),
            async (error) => {
              if (!canRefuse(gate, event)) await noteUnrecorded(hook, payload);
              return refuseCall(options, error);
            },
          )
      : await answerTurn(hook, payload, deadline);
  return { ...answer, event, isLate: deadline.hasPassed };
}

/** A conversation's start, a prompt or a turn's end. Memory must never stop someone's work, so a failure is only a warning. */
async function answerTurn(hook: Hook, payload: HookPayload, deadline: Deadline) {
  const { hooks, gate } = hook;
  const moment = Object.hasOwn(hooks.events, payload.event)
    ? hooks.events[payload.event]
    : undefined;
  if (!moment) return SILENT;

  const answer: TurnAnswer = {};
  const warn = (warning: string | undefined) => {
    answer.warning = [answer.warning, warning].filter(Boolean).join("\n") || undefined;
  };
  const warnOfFailure = (error: unknown) => warn(describeFailure(error));

  let isHeard = !gate || payload.author !== "machine";
  async function work() {
    if (gate && (moment === "start" || moment === "prompt"))
      await hearPrompt(hook, payload).then((warning) => {
        isHeard = true;
        warn(warning);
      }, warnOfFailure);
    if (moment && hook.remembers) warn(await runMemoryHook(hook, moment, payload, answer));
  }
  await deadline.race(work()).catch(warnOfFailure);
  if (!isHeard && moment === "prompt") await noteUnrecorded(hook, payload);
  return formatTurnAnswer(hooks, payload.event, answer);
}

interface Deadline {
  hasPassed: boolean;
  race<Result>(work: Promise<Result>): Promise<Result>;
}

function createDeadline(dueAt: number): Deadline {
  return {
    hasPassed: false,
    race(work) {
      const finished = new AbortController();
      const late = pause(Math.max(dueAt - Date.now(), 0), finished.signal).then(() => {
        if (finished.signal.aborted) return work;
        this.hasPassed = true;
        throw new Error("The machine or the store is busy, or the store is out of reach.");
      });
      return Promise.race([work, late]).finally(() => finished.abort());
    },
  };
}

const describeFailure = (error: unknown) =>
  `Keelson: ${getErrorMessage(error)} See: keelson doctor`;

const formatJson = (printed: unknown): HookAnswer =>
  printed ? { ...SILENT, stdout: `${JSON.stringify(printed)}\n` } : SILENT;

const formatTurnAnswer = (hooks: ClientHooks, event: string, answer: TurnAnswer): HookAnswer => ({
  ...formatJson(hooks.answer(event, answer)),
  stderr: answer.warning ? `${answer.warning}\n` : "",
});

/** Exit code 2 with a reason on stderr is the one refusal that every client honours. */
function refuseCall({ name }: HookOptions, error: unknown): HookAnswer {
  const repair = `The user can see what is wrong with "keelson doctor", go on unguarded with "keelson guard pause", or remove the hooks with "keelson uninstall ${name}".`;
  const stderr = `Keelson could not check this call, so it is refused: ${getErrorMessage(error)} ${repair}\n`;
  return { ...SILENT, stderr, exitCode: 2 };
}
