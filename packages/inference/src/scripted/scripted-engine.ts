import { assignCallIds, type ChatEngine, type ChatRequest } from "../chat-engine.js";
import { inferenceFault } from "../faults.js";

export interface ScriptedReply {
  readonly text?: string;
  /** Arguments given as text are passed on untouched, so a script can send broken ones. */
  readonly calls?: readonly { readonly name: string; readonly arguments: object | string }[];
  readonly cutOff?: boolean;
}

/** One reply of a script, or a function that builds the reply from the request. */
export type ScriptedTurn =
  ScriptedReply | ((request: ChatRequest) => ScriptedReply | Promise<ScriptedReply>);

/**
 * An engine that replies from a script, for tests. It picks the turn by counting the assistant
 * messages in the request, so one script serves many runs.
 */
export function scriptedEngine(script: readonly ScriptedTurn[]): ChatEngine {
  return {
    name: "scripted",
    local: true,
    async complete(request) {
      const played = request.messages.filter(({ role }) => role === "assistant").length;
      const turn = script[played];
      if (!turn) {
        throw inferenceFault("script_exhausted", `The script has no turn ${played + 1}. Add one.`);
      }

      const reply = typeof turn === "function" ? await turn(request) : turn;
      const calls = (reply.calls ?? []).map(({ name, arguments: given }) => ({
        name,
        arguments: typeof given === "string" ? given : JSON.stringify(given),
      }));
      return {
        text: reply.text ?? "",
        calls: assignCallIds(request, calls),
        cutOff: reply.cutOff ?? false,
      };
    },
  };
}
