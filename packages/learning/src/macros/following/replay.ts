import { openUnstoredConversation } from "@keelson/checkpoint";
import type { ToolArguments } from "@keelson/core-contracts";
import { explainVerdict, type Policy, type Surroundings } from "@keelson/safety";
import type { PlannedCall } from "@keelson/workflows";
import {
  addCalls,
  addWords,
  createReadCheck,
  INITIAL_STATE,
  listCallsAhead,
  type MacroState,
  type ObservedCall,
  type ParsedTurn,
  toCallKey,
} from "./macro-state.js";
import { type CompiledMacro, planMacroCalls } from "./plan-macro-calls.js";

/** How long an unfinished run is not judged, since it may yet make the calls that a macro would. */
export const UNFINISHED_RUN_MS = 3_600_000;

export interface ReplayContext {
  readonly policy: Policy;
  readonly surroundings?: Surroundings;
}

interface ReplayedCall {
  /** The id of the recorded call whose result triggered the macro. */
  readonly after: string;
  readonly macro: string;
  readonly name: string;
  readonly arguments: ToolArguments;
  /** The model's own later call, if it made the same one before its next write. */
  readonly standsFor?: ObservedCall;
}

export interface ReplayResult {
  readonly calls: ReplayedCall[];
  /** The calls that a macro did not make, because they need a person's approval. */
  readonly held: ReplayedCall[];
  readonly handedBack: { after: string; macro: string; reason: string; isObjection: boolean }[];
}

/** Works out what macros would have done in a recorded run, using only what came before each point. No tool runs. */
export async function replayMacros(
  turns: readonly ParsedTurn[],
  { macros, policy, surroundings }: ReplayContext & { macros: readonly CompiledMacro[] },
) {
  const isRead = createReadCheck(policy);
  const judge = createReplayJudge(policy, surroundings);
  const replayed: ReplayResult = { calls: [], held: [], handedBack: [] };
  const stoodFor = new Set<ObservedCall>();
  /** The macros' calls since the last write for which the recording has no result. */
  const unanswered = new Set<string>();
  let state = INITIAL_STATE;

  /** Proceeds in rounds, so that the calls which a result triggers never depend on a later result. */
  async function cascade(
    triggers: { macro: CompiledMacro; call: ObservedCall }[],
    ahead: readonly ObservedCall[],
  ) {
    for (let going = triggers; going.length > 0; ) {
      const made: ObservedCall[] = [];
      const next: typeof going = [];
      const asked = new Set(unanswered);
      for (const { macro, call } of going) {
        const own = { after: call.id, macro: macro.name };
        const { wanted, mismatch } = planMacroCalls(macro, state, call);
        let reason = mismatch;
        for (const one of wanted) {
          const key = toCallKey(one.name, one.arguments);
          if (asked.has(key)) continue;
          asked.add(key);
          const standsFor = ahead.find((later) => later.key === key && !stoodFor.has(later));
          const entry = { ...own, name: one.name, arguments: one.arguments, standsFor };
          if (one.needsApproval) replayed.held.push(entry);
          else reason = await judge.findObjection(one);
          if (reason) break;
          if (!one.needsApproval) replayed.calls.push(entry);
          if (!one.needsApproval && standsFor) stoodFor.add(standsFor);
          if (!one.needsApproval && standsFor?.answer) made.push(standsFor);
          else unanswered.add(key);
        }
        if (reason) replayed.handedBack.push({ ...own, reason, isObjection: !mismatch });
        else if (wanted.length > 0) next.push({ macro, call });
      }
      going = made.length > 0 ? next : [];
      see(made);
    }
  }

  function see(calls: readonly ObservedCall[]): MacroState {
    if (calls.some(({ name }) => !isRead(name))) unanswered.clear();
    judge.notes.push(...calls);
    state = addCalls(state, calls, isRead);
    return state;
  }

  for (const [at, turn] of turns.entries()) {
    if (turn.kind === "user") {
      state = addWords(state, turn);
      judge.notes.push(turn.text);
      continue;
    }
    // The model would not have repeated a call that a macro had made for it.
    const calls = turn.calls.filter((call) => !stoodFor.has(call));
    const { made } = see(calls);
    const triggers = calls
      .filter((call) => call.answer && made.includes(call))
      .flatMap((call) =>
        macros.flatMap((macro) => (macro.after === call.name ? { macro, call } : [])),
      );
    if (triggers.length > 0) await cascade(triggers, listCallsAhead(turns, at, isRead));
  }
  return replayed;
}

/** A checkpoint for one replay. It reads `notes` only when there is a call to judge. */
function createReplayJudge(policy: Policy, context: Surroundings | undefined) {
  const { conversation } = openUnstoredConversation({
    policy: () => policy,
    context,
    now: () => 0,
  });
  const notes: (string | ObservedCall)[] = [];
  return {
    notes,
    async findObjection({ name, arguments: given }: PlannedCall): Promise<string | undefined> {
      for (const note of notes.splice(0)) {
        if (typeof note === "string") await conversation.hear("user", note);
        else if (note.answer)
          await conversation.admit(
            { id: note.id, name: note.name, arguments: JSON.stringify(note.arguments) },
            { value: note.answer.text, isError: note.answer.isError },
          );
      }
      const { verdict } = await conversation.judge({
        id: "macro",
        name,
        arguments: JSON.stringify(given),
      });
      return verdict.verdict === "allow" ? undefined : `${name}: ${explainVerdict(verdict)}`;
    },
  };
}
