import type { Conversation } from "@keelson/checkpoint";
import { deriveId } from "@keelson/core-contracts";
import type { Recorder } from "@keelson/runs";
import type { Findings, Policy, Transcript } from "@keelson/safety";
import { MARK_NOTICE } from "@keelson/safety";
import type { AdmittedCall } from "./exchange.js";
import type { Namer } from "./namer.js";
import { type AnsweredCall, pairResults, type ResultTurn } from "./pair-results.js";
import type { KeyedCall } from "./previous-reply.js";
import type { WireTurn } from "./protocols/protocol.js";
import type { Receipts } from "./receipts/receipts.js";
import { splitSkillTurn } from "./relayed-prompts.js";

interface HistoryDeps {
  readonly recorder: Recorder;
  readonly namer: Namer;
  readonly receipts?: Receipts;
  readonly keepsText: boolean;
}

interface SentHistory {
  readonly turns: readonly WireTurn[];
  readonly policy: Policy;
  /** The user's turns that a model wrote. */
  readonly delegated: ReadonlySet<WireTurn>;
  /** The calls of the stored reply that the request goes on from. */
  readonly earlier: readonly KeyedCall[];
}

/** A request's history on its way through a conversation. */
export interface History {
  /** For the conversation to write to. It leaves out each result that has been recorded. */
  readonly transcript: Transcript;
  /** Takes each message and result through the conversation, in order. The model gets each result as it was admitted. */
  admit(conversation: Conversation, sent: SentHistory): Promise<AdmittedCall[]>;
}

export function openHistory({ recorder, namer, receipts, keepsText }: HistoryDeps): History {
  /** The result that is being admitted. */
  let current: { made: AnsweredCall; receipt?: string } | undefined;
  const findKey = ({ key, call }: AnsweredCall) => key ?? namer.nameCall(call);

  const recordResult: Transcript["recordResult"] = async (call, output, position) => {
    if (!keepsText) return;
    if (current?.made.call !== call) return recorder.recordResult(call, output, position);
    const { made, receipt } = current;
    // What is recorded of a withheld result changes with its hold, and of a call's second result with its first.
    if (receipt && made.results === 1 && output.admission.outcome !== "quarantine") {
      if (receipts?.isRecorded(receipt)) return;
      receipts?.noteRecorded(receipt);
    }
    await recorder.recordResult(call, output, { key: findKey(made) });
  };

  function admitResult(
    conversation: Conversation,
    policy: Policy,
    made: AnsweredCall,
    { value, isError }: ResultTurn,
  ) {
    const { call } = made;
    const receipt = receipts?.nameResult(call, value, made.repeatsId ? findKey(made) : undefined);
    current = { made, receipt };
    // Without its call's arguments, what a result only repeats cannot be told from what it confirms.
    const isUnsound = isError || (call.arguments === "" && made.key !== undefined);
    return conversation.admit(
      call,
      { value, isError: isUnsound },
      {
        policy,
        resentAs: () => deriveId("res", namer.nameResult(findKey(made), value)),
        findings: receipt ? receipts?.readFindings(receipt) : undefined,
        onScanned: (findings: Findings) => receipt && receipts?.noteFindings(receipt, findings),
      },
    );
  }

  const admit: History["admit"] = async (conversation, { turns, policy, delegated, earlier }) => {
    const answered = pairResults(turns, earlier);
    const results: AdmittedCall[] = [];
    const hearRelayed = (content: unknown) =>
      conversation.hear("system", content, { origin: "external" });
    const last = turns.findLast(({ kind }) => kind !== "system");
    let isAfterSkill = false;
    let hasExplainedMarks = conversation.isObserving();

    for (const turn of turns) {
      if (turn === last && turn.kind === "user") namer.beginNewTurn();
      if (turn.kind === "assistant") {
        isAfterSkill = false;
        await conversation.hear(turn.kind, turn.content);
        for (const call of turn.calls) namer.noteCall(call);
      } else if (turn.kind === "result") {
        const made = answered[results.length] as AnsweredCall;
        const output = await admitResult(conversation, policy, made, turn);
        // It goes with the first result that has a mark, so a provider's cache of the history stays good.
        const explained: unknown =
          !hasExplainedMarks && output.admission.outcome === "redact"
            ? addMarkNotice(output.value)
            : undefined;
        hasExplainedMarks ||= explained !== undefined;
        if (output.value !== turn.value) turn.replace(explained ?? output.value);
        results.push({ call: made.call, output });
        isAfterSkill ||= made.call.name === "Skill" && !turn.isError;
      } else if (delegated.has(turn)) await hearRelayed(turn.content);
      else if (isAfterSkill) {
        const { skill, typed } = splitSkillTurn(turn.content);
        await hearRelayed(skill);
        await conversation.hear(turn.kind, typed, { speaker: turn.speaker });
        isAfterSkill = typed.length === 0;
      } else await conversation.hear(turn.kind, turn.content, { speaker: turn.speaker });
    }
    namer.beginNewTurn();
    return results;
  };

  return { admit, transcript: { ...recorder, recordResult } };
}

/** The result with the notice after it. Undefined if its shape has no place for text. */
function addMarkNotice(value: unknown): unknown {
  if (typeof value === "string") return `${value}\n\n${MARK_NOTICE}`;
  if (!Array.isArray(value)) return undefined;
  const part = value.find((one) => /^(?:input_)?text$/.test(one?.type));
  return part && [...value, { type: part.type, text: MARK_NOTICE }];
}
