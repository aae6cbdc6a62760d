import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Conversation } from "@keelson/checkpoint";
import {
  coreFault,
  getErrorMessage,
  isAccessFault,
  isTrustedOrigin,
  parseJsonObject,
  pause,
  type ToolArguments,
  type ToolCall,
} from "@keelson/core-contracts";
import { readMidTurnSpeech } from "@keelson/memory";
import {
  findRepository,
  identifyClient,
  loadLastGoodPolicy,
  loadStoreConfig,
  openGate,
  resolvePolicyFile,
} from "@keelson/runtime/gate";
import type { ClientHooks, GateHooks } from "../clients/client.js";
import { CLIENT_NAMES, type ClientName, getClient } from "../clients/clients.js";
import { isPaused } from "../guard/pause.js";
import { recordOutcome } from "../guard/tally.js";
import { printJson } from "../terminal/print.js";
import { readStdin } from "../terminal/read-stdin.js";
import { locateClient } from "./locate-client.js";
import { type HookPayload, readPayload } from "./payload.js";

/* One hook, from top to bottom: read what the client sent, take it through the checkpoint or to memory, and print the answer. */

/** Inside the timeout that is installed, after which a client would let the call through. */
const DEADLINE_MS = 12_000;

/** Room for a result that holds a whole PDF, in base64. */
const MAX_PAYLOAD_MIB = 64;

interface HookOptions {
  readonly name: ClientName;
  readonly hooks: ClientHooks;
  /** Left out where tool calls are to be left alone. */
  readonly gate?: GateHooks;
  readonly remembers: boolean;
  readonly observes: boolean;
  /** Tells this build of the hook from any other. */
  readonly build: string;
}

/** Returns the event that it answered. Undefined if these are not a hook's arguments, which the command line's own parser then explains. */
export async function runHook(args: string[], build: string): Promise<string | undefined> {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: { observe: flag, "memory-only": flag, "guard-only": flag },
  });
  const name = CLIENT_NAMES.find((one) => one === positionals[0]);
  const hasStrayFlag = Object.keys(values).some(
    (one) => !/^(observe|(memory|guard)-only|json)$/.test(one),
  );
  if (!name || positionals.length > 1 || hasStrayFlag) return undefined;
  const { hooks } = getClient(name);
  if (!hooks) return "";

  // `keelson manage` decides for the one process that it starts.
  const { KEELSON_GUARD: managed } = process.env;
  const observes = managed ? managed === "observe" : values.observe === true;
  const gate = values["memory-only"] ? undefined : hooks.gate;
  const options = { name, hooks, gate, observes, build, remembers: !values["guard-only"] };

  let payload: HookPayload;
  try {
    payload = readPayload((await readStdin(MAX_PAYLOAD_MIB)).toString());
  } catch (error) {
    // The payload may have been about a call.
    if (gate && !observes) refuseCall(name, error);
    else printAnswer(hooks, "", { warning: describeFailure(error) });
    return "";
  }

  // Cursor runs Claude Code's hooks as well as its own.
  if (payload.isFromCursor && name !== "cursor") return payload.event;
  if (gate && [gate.before, ...gate.after].includes(payload.event)) {
    const answer = await withDeadline(guardCall(options, gate, payload)).catch((error) =>
      refuseCall(name, error),
    );
    if (answer) printJson(answer);
  } else await answerTurn(options, payload);
  return payload.event;
}

/** What to print before or after a call. Printing nothing raises no objection, and leaves the client's own prompts in force. */
async function guardCall(
  options: HookOptions,
  gate: GateHooks,
  payload: HookPayload,
): Promise<object | undefined> {
  if (isPaused()) return undefined;
  const { event, call, server } = payload;
  if (!call) throw coreFault("invalid_input", "The hook was given no tool_name.");
  const isBefore = event === gate.before;

  // Keelson's own server judges and admits what it is asked, and must not use an approval up twice.
  const isOwnTool = call.name.startsWith(gate.ownTools) && (server ?? "keelson") === "keelson";
  if (isOwnTool && !isBefore) return undefined;

  try {
    return await withConversation(options, payload, async ({ conversation, announce, warning }) => {
      if (!isBefore) return admitResult(conversation, gate, call, payload);
      await hearMidTurnSpeech(conversation, options, payload);
      if (!isOwnTool) return judgeCall(conversation, gate, call, warning);
      await announce({
        tool: call.name.slice(gate.ownTools.length),
        arguments: parseJsonObject(call.arguments) ?? {},
      });
      return undefined;
    });
  } catch (error) {
    if (isAccessFault(error) && isBefore)
      return gate.stop(
        "deny",
        `Keelson refused ${call.name}, since this agent has no access here: ${error.message}`,
      );
    // Whoever only observes has asked that the policy stop nothing.
    if (!options.observes) throw error;
    return { systemMessage: `Keelson could not observe this call: ${getErrorMessage(error)}` };
  }
}

/** No hook reports a reason for refusing a call, or a prompt that was queued. Claude Code's transcript has them. */
async function hearMidTurnSpeech(
  conversation: Conversation,
  { name }: HookOptions,
  { transcript }: HookPayload,
) {
  if (name !== "claude-code" || !transcript) return;
  for (const { id, text, origin } of await readMidTurnSpeech(transcript))
    await conversation.hear("user", text, {
      key: `of line ${id}`,
      origin: isTrustedOrigin(origin) ? undefined : origin,
    });
}

async function judgeCall(
  conversation: Conversation,
  gate: GateHooks,
  call: ToolCall,
  warning?: string,
) {
  const { verdict, proceeds, message = "" } = await conversation.judge(call);
  recordOutcome(verdict.verdict);
  const systemMessage = [warning, proceeds && message].filter(Boolean).join("\n") || undefined;
  if (proceeds) return systemMessage ? { systemMessage } : undefined;
  return {
    systemMessage,
    ...gate.stop(verdict.verdict === "ask" && gate.asks ? "ask" : "deny", message),
  };
}

async function admitResult(
  conversation: Conversation,
  gate: GateHooks,
  call: ToolCall,
  payload: HookPayload,
) {
  const admitted = await conversation.admit(call, gate.readResult(payload));
  if (admitted.admission.outcome === "accept") return undefined;
  recordOutcome(admitted.admission.outcome);
  return conversation.isObserving() ? undefined : gate.replace(admitted, payload);
}

/** A conversation's start, a prompt or a turn's end. Memory must never stop someone's work, so a failure is only a warning. */
async function answerTurn(options: HookOptions, payload: HookPayload): Promise<void> {
  const { name, hooks, gate } = options;
  const moment = Object.hasOwn(hooks.events, payload.event)
    ? hooks.events[payload.event]
    : undefined;
  if (!moment) return;

  const answer: Parameters<ClientHooks["answer"]>[1] = {};
  const warn = (warning: string | undefined) => {
    answer.warning = [answer.warning, warning].filter(Boolean).join("\n") || undefined;
  };
  const warnOfFailure = (error: unknown) => warn(describeFailure(error));

  async function work() {
    if (gate && (moment === "start" || moment === "prompt"))
      await hearPrompt(options, payload).then(warn, warnOfFailure);
    if (!moment || !options.remembers) return;
    const { runMemoryHook } = await import("./memory-hook.js");
    warn(await runMemoryHook(name, hooks, moment, payload, answer));
  }
  await withDeadline(work()).catch(warnOfFailure);
  printAnswer(hooks, payload.event, answer);
}

/** Puts the prompt, if there is one, before the checkpoint. Returns what the user should be warned of. */
async function hearPrompt(options: HookOptions, payload: HookPayload): Promise<string | undefined> {
  if (!existsSync(resolvePolicyFile(process.env))) return undefined;
  const { prompt, author } = payload;
  return withConversation(options, payload, async ({ conversation, warning }) => {
    if (prompt && author === "machine")
      await conversation.hear("system", prompt, { origin: "external" });
    else if (prompt) await conversation.hear("user", prompt, { isTyped: author === "user" });
    if (isPaused())
      return "Keelson's guard is PAUSED, and checks no call. To turn it on again: keelson guard resume";
    return conversation.isObserving()
      ? "Keelson is ONLY OBSERVING: it records verdicts, and stops no call."
      : warning;
  });
}

interface HookConversation {
  readonly conversation: Conversation;
  announce(call: { tool: string; arguments: ToolArguments }): Promise<void>;
  /** A mistake in the policy file, which the last good one has covered for. */
  readonly warning?: string;
}

/** Opens the store and the client's conversation, for as long as `use` takes. */
async function withConversation<Result>(
  { name, hooks, observes, build }: HookOptions,
  payload: HookPayload,
  use: (opened: HookConversation) => Promise<Result>,
) {
  const { database, surroundings, workplaceOf } = await loadStoreConfig(process.env);
  let warning: string | undefined;
  const policy = loadLastGoodPolicy(
    resolvePolicyFile(process.env),
    { home: surroundings.keelsonHome, build },
    (error) => {
      warning = `Keelson: ${getErrorMessage(error)}`;
    },
  );

  const gate = await openGate({ database, surroundings, policy, workplaceOf });
  try {
    const place = locateClient(name, payload);
    const caller = await identifyClient(gate, place);
    if (!payload.conversation)
      throw coreFault("invalid_input", "The hook was given no session_id.");
    const options = {
      entrance: name,
      conversation: payload.conversation,
      clientAsks: hooks.gate?.asks,
      folder: place.folder,
      root: findRepository(place.root)?.top ?? place.root,
      observes,
    };
    const announce: HookConversation["announce"] = (call) => gate.announce(caller, options, call);
    return await use({ conversation: gate.conversation(caller, options), announce, warning });
  } finally {
    await gate.close();
  }
}

async function withDeadline<Result>(work: Promise<Result>): Promise<Result> {
  const finished = new AbortController();
  const late = pause(DEADLINE_MS, finished.signal).then(() => {
    if (finished.signal.aborted) return work;
    setTimeout(() => process.exit(), 100);
    throw new Error("The machine or the store is busy, or the store is out of reach.");
  });
  return Promise.race([work, late]).finally(() => finished.abort());
}

const describeFailure = (error: unknown) =>
  `Keelson: ${getErrorMessage(error)} See: keelson doctor`;

function printAnswer(
  hooks: ClientHooks,
  event: string,
  answer: Parameters<ClientHooks["answer"]>[1],
): void {
  const printed = hooks.answer(event, answer);
  if (printed) printJson(printed);
  if (answer.warning) process.stderr.write(`${answer.warning}\n`);
}

/** Exit code 2 with a reason on stderr is the one refusal that every client honours. */
function refuseCall(name: ClientName, error: unknown): undefined {
  const repair = `The user can see what is wrong with "keelson doctor", go on unguarded with "keelson guard pause", or remove the hooks with "keelson uninstall ${name}".`;
  process.stderr.write(
    `Keelson could not check this call, so it is refused: ${getErrorMessage(error)} ${repair}\n`,
  );
  process.exitCode = 2;
}
