import { isDeepStrictEqual } from "node:util";
import { PAGE_TOOL } from "@keelson/checkpoint";
import { coreFault, type ToolDescription } from "@keelson/core-contracts";
import type { z } from "zod";
import { RunCompacted, type RunStatus } from "../events.js";
import { SKILL_TOOL } from "../skills/skill-tool.js";
import type { StepRunner } from "../steps/step-runner.js";
import { wholeText } from "../steps/tool-records.js";
import { type Conversation, compact, messagesOf, type Turn, tokensOf, WHOLE } from "./compact.js";
import type { AgentDeps, Session } from "./deps.js";
import { askModel } from "./model-step.js";
import { loadSkill } from "./skill-step.js";
import { callTool, contextOf } from "./tool-step.js";
import type { Trail } from "./trail.js";

export interface Talk extends Omit<Conversation, "turns"> {
  readonly maxTurns: number;
  /** The most tokens to send in one request. */
  readonly contextTokens: number;
  readonly hasSkills: boolean;
}

/** Asks the model and makes its calls, by turns, until it has no more. */
export async function converse(
  deps: AgentDeps,
  runner: StepRunner,
  session: Session,
  trail: Trail,
  talk: Talk,
): Promise<z.infer<typeof RunStatus>> {
  const turns: Turn[] = [];
  const conversation = { ...talk, turns };
  let compaction = WHOLE;

  async function fitted(tools: readonly ToolDescription[]) {
    const next = compact(conversation, compaction, tools, talk.contextTokens);
    if (!next) {
      const message = `The task, the tools and the last turn do not fit in ${talk.contextTokens} tokens. Raise contextTokens.`;
      throw coreFault("input_too_large", message);
    }
    const messages = messagesOf(conversation, next);
    if (!isDeepStrictEqual(next, compaction) && !isDeepStrictEqual(next, WHOLE)) {
      const { causeId, labels } = trail.place("");
      await runner.record(session.run, {
        type: RunCompacted,
        payload: { ...next, tokens: tokensOf(messages, tools) },
        causeId,
        ...labels,
      });
    }
    compaction = next;
    return messages;
  }

  for (let turn = 1; turn <= talk.maxTurns; turn += 1) {
    await session.mayGoOn();
    const place = trail.place(`${turn}`);
    const hasHandle = turns.some(({ results }) =>
      results.some(({ text }) => text.includes(PAGE_TOOL.name)),
    );
    const tools = [
      ...(await deps.checkpoint.offer(contextOf(deps, session, place))),
      ...(hasHandle ? [PAGE_TOOL] : []),
      ...(talk.hasSkills ? [SKILL_TOOL] : []),
    ].map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));

    const { text, calls, cutOff, event } = await askModel(
      deps,
      runner,
      session,
      place,
      await fitted(tools),
      tools,
    );
    trail.pass(event);
    if (cutOff) return "cut_off";
    if (calls.length === 0) return "completed";

    // Every call of one reply comes from that reply, and not from the call before it.
    const fromReply = trail.place("");
    const results: Turn["results"][number][] = [];
    for (const [index, call] of calls.entries()) {
      await session.mayGoOn();
      const take = talk.hasSkills && call.name === SKILL_TOOL.name ? loadSkill : callTool;
      const { result, event } = await take(
        deps,
        runner,
        session,
        { ...fromReply, key: `${turn}.${index + 1}` },
        call,
      );
      trail.pass(event);
      results.push({ role: "tool", callId: call.id, text: wholeText(result) });
    }
    turns.push({
      said: { role: "assistant", text, calls },
      origin: fromReply.labels.origin,
      results,
    });
  }
  return "turn_limit";
}
