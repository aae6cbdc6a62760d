import { isDeepStrictEqual } from "node:util";
import { PAGE_TOOL } from "@keelson/checkpoint";
import type { ToolDescription } from "@keelson/core-contracts";
import { coreFault } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import type { PastCall, RunStatus, RunTurn } from "@keelson/runs";
import {
  joinResultTexts,
  MacroFollowed,
  proposeMacroTurn,
  RunCompacted,
  toCallAnswer,
  toMarkIdentity,
} from "@keelson/runs";
import type { z } from "zod";
import { SKILL_TOOL } from "../skills/skill-tool.js";
import type { LoopHistory, LoopTurn } from "./compact.js";
import { buildMessages, chooseCompaction, estimateTokens, NO_COMPACTION } from "./compact.js";
import type { AgentRun, StepPosition } from "./deps.js";
import { openRunConversation } from "./deps.js";
import { askModel } from "./model-step.js";
import { callTool, loadSkill } from "./tool-step.js";
import type { Trail } from "./trail.js";

export interface LoopSetup extends Omit<LoopHistory, "turns"> {
  readonly maxTurns: number;
  /** The most tokens to send in one request. */
  readonly contextTokens: number;
  readonly hasSkills: boolean;
}

/** Asks the model and makes its calls, turn by turn, until it asks for no more. */
export async function runLoop(
  agentRun: AgentRun,
  trail: Trail,
  setup: LoopSetup,
): Promise<z.infer<typeof RunStatus>> {
  const { deps, recorder, signals } = agentRun;
  const turns: LoopTurn[] = [];
  const history = { ...setup, turns };
  let compaction = NO_COMPACTION;
  /** The history with no result shortened, which macros read. */
  const wholeTurns: RunTurn[] = [
    { kind: "user", text: setup.task, origin: agentRun.caller.speaksAs.user },
  ];

  async function followMacro({ causeId, labels }: StepPosition, tools: readonly ToolDescription[]) {
    const { predict } = openRunConversation(agentRun, labels);
    const offered = tools.map(({ name }) => name);
    const turn = await proposeMacroTurn(deps, recorder.run, {
      offered,
      listTurns: () => wholeTurns,
      predict,
    });
    if (!turn) return undefined;
    const { macro, name, calls, text } = turn;
    const identity = toMarkIdentity(recorder.run, `macro after ${causeId}`);
    await recorder.recordEvent(
      MacroFollowed,
      { macro, name, calls: calls.length },
      { causeId, identity, ...labels },
    );
    return {
      text,
      calls,
      cutOff: false,
      event: { id: deriveEventId(recorder.run.project, identity), ...labels },
    };
  }

  async function fitMessages({ causeId, labels }: StepPosition, tools: readonly ToolDescription[]) {
    const next = chooseCompaction(history, compaction, tools, setup.contextTokens);
    if (!next) {
      const message = `The task, the tools and the last turn do not fit in ${setup.contextTokens} tokens. Raise contextTokens.`;
      throw coreFault("input_too_large", message);
    }
    const messages = buildMessages(history, next);
    if (!isDeepStrictEqual(next, compaction) && !isDeepStrictEqual(next, NO_COMPACTION))
      await recorder.recordEvent(
        RunCompacted,
        { ...next, tokens: estimateTokens(messages, tools) },
        { causeId, ...labels },
      );
    compaction = next;
    return messages;
  }

  async function listTools({ labels }: StepPosition) {
    const hasHandle = turns.some(({ results }) =>
      results.some(({ text }) => text.includes(PAGE_TOOL.name)),
    );
    return [
      ...(await openRunConversation(agentRun, labels).offer()),
      ...(hasHandle ? [PAGE_TOOL] : []),
      ...(setup.hasSkills ? [SKILL_TOOL] : []),
    ].map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  }

  // A macro ends by itself, so only the model's turns count.
  for (let [turn, asked] = [1, 0]; asked < setup.maxTurns; turn += 1) {
    await signals.waitUntilRunning();
    const position = trail.next(`${turn}`);
    const tools = await listTools(position);
    const byMacro = await followMacro(position, tools);
    if (!byMacro) asked += 1;
    const { text, calls, cutOff, event } =
      byMacro ?? (await askModel(agentRun, position, await fitMessages(position, tools), tools));
    trail.pass(event);
    if (cutOff) return "cut_off";
    if (calls.length === 0) return "completed";

    // Each call's cause is the reply, and not the call before it.
    const afterReply = trail.next("");
    const results: LoopTurn["results"][number][] = [];
    const made: PastCall[] = [];
    for (const [index, call] of calls.entries()) {
      await signals.waitUntilRunning();
      const take = setup.hasSkills && call.name === SKILL_TOOL.name ? loadSkill : callTool;
      const { result, event } = await take(
        agentRun,
        { ...afterReply, key: `${turn}.${index + 1}` },
        call,
      );
      trail.pass(event);
      results.push({ role: "tool", callId: call.id, text: joinResultTexts(result) });
      if (take === callTool) made.push({ ...call, answer: toCallAnswer(result) });
    }
    wholeTurns.push({ kind: "model", text, calls: made });
    turns.push({
      said: { role: "assistant", text, calls },
      origin: afterReply.labels.origin,
      results,
    });
  }
  return "turn_limit";
}
