import type { Origin, ToolCall, ToolDescription, ToolResult } from "@keelson/core-contracts";
import { coreFault } from "@keelson/core-contracts";
import type {
  AdmittedOutput,
  Judgement,
  MessageRole,
  RunPosition,
  Seen,
  Transcript,
  Verdict,
} from "@keelson/safety";
import {
  createEchoFilter,
  labelMessage,
  readContent,
  readScheduledPrompt,
  readUserReply,
  redactValue,
} from "@keelson/safety";
import type { AdmitOptions } from "./admitting/admit-result.js";
import { admitResult } from "./admitting/admit-result.js";
import { performCall } from "./admitting/perform-call.js";
import type { Reusable } from "./admitting/reuse.js";
import { invalidateReads, lookUpReusable } from "./admitting/reuse.js";
import type { CallContext } from "./context.js";
import { isObserving, toHolderId } from "./context.js";
import type { CheckpointDeps, ConversationDeps, ToolRegistry } from "./deps.js";
import type { Held, Hold } from "./holding/hold.js";
import { closeCallHolds, openHold } from "./holding/hold-call.js";
import { redeemHold } from "./holding/redeem-hold.js";
import { createMemoryStore } from "./in-memory/memory-store.js";
import { listOfferedTools } from "./judging/definitions.js";
import {
  createOwnLedger,
  createResultNamer,
  toMessageEvidence,
  toResultEvidence,
} from "./judging/evidence.js";
import { judgeCall } from "./judging/judge-call.js";

/*
 * The one way through the checkpoint. Hooks, the MCP proxy, the gateway, the agent loop, workflows, the guard and
 * replays each translate their protocol into these calls: label what was said, judge a call, admit its result, record it.
 */

/** One conversation between a model and its tools. Nothing is returned that could not be written down. */
export interface Conversation {
  readonly context: CallContext;
  /** Whether verdicts are only recorded. */
  isObserving(): boolean;
  /** The registry's tools that could be allowed, as they were approved. */
  offer(): Promise<ToolDescription[]>;
  /**
   * Takes in a message: text, or a provider's list of blocks. The speaker's own words get the strongest origin that the
   * caller may give them. Documents, `<external>` spans and whatever else the speaker did not write are `external`.
   */
  hear(role: MessageRole, content: unknown, options?: HearOptions): Promise<void>;
  /** The evidence that `hear` would take from a message, for a caller that cannot wait. Pass each to `note`. */
  label(role: MessageRole, content: unknown): Seen[];
  /** Takes in other text that the model has been given, such as a memory. It is not written down. */
  note(seen: Seen): void;
  /** Decides whether a call may run. A failure to judge is a denial. */
  judge(call: ToolCall, position?: RunPosition): Promise<Judgement>;
  /** Decides what the model may read of a result, for a call that someone else ran. */
  admit(
    call: ToolCall,
    output: ToolResult,
    options?: RunPosition & AdmitOptions,
  ): Promise<AdmittedOutput>;
  /** Runs a call that has been allowed, unless its answer can be reused, and admits the result. */
  perform(
    call: ToolCall,
    execute: () => Promise<ToolResult>,
    position?: RunPosition,
  ): Promise<AdmittedOutput>;
  /** Judges, runs and admits. There is no `output` if the call did not run. */
  call(
    call: ToolCall,
    execute: () => Promise<ToolResult>,
  ): Promise<Judgement & { output?: AdmittedOutput }>;
  /** The verdict that a call would get. Nothing is held, used up, counted or recorded, so it permits nothing. */
  predict(call: ToolCall): Promise<Verdict>;
  /**
   * Gives back the call that a person has approved under a hold's id, unless the policy has come to deny it. It does so
   * once, but for a retry with the same `attempt`, which gets the same call id until the result has been admitted.
   */
  redeem(hold: string, callId?: string): Promise<ToolCall>;
  /** The holds whose calls went to an earlier try of this `attempt`, and have no result yet. */
  listRetriedHolds(): Promise<Hold[]>;
  /** Puts something other than a call to a person, unless a hold has that id already. */
  ask(id: string, held: Held): Promise<Hold>;
  /**
   * The answer that this caller got to the same question within so many seconds, or else a place to keep one.
   * Answers are shared within `conversation` or, with none, among all of the caller's requests that name none.
   */
  findReusable(question: unknown, seconds: number, conversation?: string): Promise<Reusable>;
}

export interface HearOptions extends RunPosition {
  /** In place of the caller's, where someone else wrote the words, such as a workflow's author. */
  readonly origin?: Origin;
  /** The client says that its user typed this, so it is no scheduled prompt, even if it reads like one. */
  readonly isTyped?: boolean;
}

/** Where a conversation is recorded, and where its evidence comes from. */
export interface ConversationSetup {
  /** Where the conversation is written down. A function is asked before each use, and may answer with a new run. */
  readonly transcript?: Transcript | (() => Promise<Transcript>);
  /** For calls that are Keelson's to run, which are then checked against its tools' schemas and definitions. */
  readonly registry?: ToolRegistry;
  /**
   * Calls are judged by the run in the journal, unless the conversation keeps a list of its own: with no journal, or
   * for a client that sends its whole history each time. What it takes in is added to this list.
   */
  readonly seen?: Seen[];
  /** With `seen`: that is only the end of the history, and the journal has the rest. */
  readonly continuesRun?: boolean;
}

export function openConversation(
  checkpoint: CheckpointDeps,
  given: CallContext,
  { transcript: source, registry, seen, continuesRun }: ConversationSetup = {},
): Conversation {
  const context = { ...given };
  const history = seen && !continuesRun ? undefined : checkpoint.history;
  const resent = seen && checkpoint.history;
  const own = seen ?? [];
  const readOwnLedger = createOwnLedger(own);
  const nameResult = createResultNamer();
  const scheduled: string[] = [];
  const echoes = createEchoFilter();
  let transcript: Transcript | undefined;
  let handedOver: Promise<Hold[]> | undefined;

  const deps: ConversationDeps = {
    ...checkpoint,
    registry,
    beforeHold: async () => transcript?.commit(),
    readLedgers: async (party, policy) => ({
      journaled: await history?.readLedger(party, policy),
      own: await (resent && isLong(own)
        ? resent.readResentLedger(party, policy, own)
        : readOwnLedger(policy)),
    }),
  };

  async function begin() {
    transcript = typeof source === "function" ? await source() : source;
    context.run = transcript?.run.id ?? context.run;
  }

  /** Read once, however many results a request resends. */
  async function listHandedOver() {
    if (context.attempt === undefined) return [];
    handedOver ??= deps.store.holds.listHandedOver(toHolderId(context));
    return handedOver;
  }

  const findOrigin = (role: MessageRole) =>
    role === "assistant" ? "external" : context.caller.speaksAs[role];

  async function takeMessage(role: MessageRole, content: unknown, options: HearOptions = {}) {
    const { origin = findOrigin(role) } = options;
    const mayBeScheduled = role === "user" && !options.isTyped;
    const prompts = mayBeScheduled
      ? [...scheduled, ...((await history?.listScheduledPrompts(context)) ?? [])]
      : [];
    const parts = labelMessage(role, content, { origin, scheduled: prompts });
    seen?.push(...parts.flatMap((part) => toMessageEvidence(part)));
    if (role === "user") echoes.hear(readContent(content).texts.join("\n"));
    const stored = parts.map((part) =>
      part.role === "assistant" ? { ...part, storedText: echoes.remove(part.text) } : part,
    );
    await transcript?.recordMessage(stored, options);
  }

  function noteScheduled(call: ToolCall) {
    const prompt = readScheduledPrompt(call);
    if (prompt) scheduled.push(prompt);
  }

  async function judge(call: ToolCall, position?: RunPosition) {
    if (typeof call?.arguments !== "string")
      throw coreFault(
        "invalid_input",
        "A call's arguments must be JSON text, as a model gives them.",
      );
    await begin();
    const judgement = await judgeCall(deps, context, call);
    noteScheduled(call);
    await transcript?.recordJudgement(call, judgement, position);
    if (transcript)
      await resent
        ?.indexResentRun(context, deps.policy(), own, deps.beforeHold)
        .catch(leaveToNextReader);
    return judgement;
  }

  async function takeResult(call: ToolCall, output: AdmittedOutput, position?: RunPosition) {
    noteScheduled(call);
    seen?.push(...toResultEvidence(call, output, nameResult(call.id, output)));
    await transcript?.recordResult(call, output, position);
    if (transcript && !seen)
      await history?.indexRun(context, deps.policy()).catch(leaveToNextReader);

    // A server can give its tool any name, that of a client's question tool too.
    const reply = registry?.tools.get(call.name)?.listing ? undefined : readUserReply(call, output);
    const { causeId, labels } = position ?? {};
    if (reply?.isAuthentic)
      await takeMessage("user", reply.text, { causeId, labels, isTyped: true });
    return output;
  }

  async function perform(
    call: ToolCall,
    execute: () => Promise<ToolResult>,
    position?: RunPosition,
  ) {
    if (!transcript) await begin();
    const output = await performCall(deps, context, call, async () =>
      requireResult(await execute()),
    );
    return takeResult(call, output, position);
  }

  return {
    context,
    judge,
    perform,
    isObserving: () => isObserving(deps.policy(), context),
    offer: () => listOfferedTools(deps, context, isObserving(deps.policy(), context)),
    label: (role, content) =>
      labelMessage(role, content, { origin: findOrigin(role), scheduled }).flatMap((part) =>
        toMessageEvidence(part),
      ),
    listRetriedHolds: async () =>
      (await listHandedOver()).filter(({ handover }) => handover?.attempt === context.attempt),
    note: (one) => void own.push(one),
    findReusable: (question, seconds, conversation) =>
      lookUpReusable(deps, { ...context, conversation }, question, seconds),

    async hear(role, content, options) {
      await begin();
      await takeMessage(role, content, options);
    },

    async admit(call, output, options = {}) {
      await begin();
      // A result in the very request that got the call is of an earlier call with that id.
      for (const { id, handover } of await listHandedOver())
        if (handover?.callId === call.id && handover.attempt !== context.attempt)
          await deps.store.holds.endHandover(id);
      // A result that is resent says nothing new of what has run.
      if (!options.resentAs) {
        await closeCallHolds(deps, context, call, output);
        await invalidateReads(deps, deps.policy(), context, call);
      }
      return takeResult(call, await admitResult(deps, context, call, output, options), options);
    },

    async call(call, execute) {
      const position = { key: deps.ids("call") };
      const judgement = await judge(call, position);
      return judgement.proceeds
        ? { ...judgement, output: await perform(call, execute, position) }
        : judgement;
    },

    async predict(call) {
      const store = { ...createMemoryStore(deps.now), allowances: deps.store.allowances };
      const unrecorded = { ...deps, store, approve: undefined, beforeHold: async () => {} };
      return (await judgeCall(unrecorded, context, call)).verdict;
    },

    async redeem(hold, callId = deps.ids("call")) {
      await begin();
      const { call, judgement } = await redeemHold(deps, context, hold, callId);
      await transcript?.recordJudgement(call, judgement);
      return call;
    },

    async ask(id, held) {
      const { value } = await redactValue(held);
      return (
        (await deps.store.holds.find(id)) ??
        openHold(deps, context, value, { id, status: "waiting" })
      );
    },
  };
}

/** Below this many characters, reading a history costs less than looking it up in the index. */
const isLong = (seen: readonly Seen[]) =>
  seen.reduce((sum, { text }) => sum + text.length, 0) > 8000;

/** Whatever could not be indexed is indexed by the next search of the run. */
function leaveToNextReader() {}

function requireResult(given: ToolResult): ToolResult {
  if (typeof given === "object" && given !== null && "value" in given) return given;
  throw coreFault(
    "invalid_input",
    "The call ran, but what runs it must return { value, isError }.",
  );
}
