import { isDeepStrictEqual } from "node:util";
import { PAGE_TOOL } from "@keelson/checkpoint/internal";
import { coreFault, type ToolDescription } from "@keelson/core-contracts/internal";
import type { z } from "zod";
import { MacroFollowed, RunCompacted, type RunStatus } from "../events.js";
import { answerOf, type PastCall, type Turn as PastTurn } from "../history/past-run.js";
import { shortcutFor } from "../promoted.js";
import { SKILL_TOOL } from "../skills/skill-tool.js";
import type { StepRunner } from "../steps/step-runner.js";
import { wholeText } from "../steps/tool-records.js";
import { type Conversation, compact, messagesOf, type Turn, tokensOf, WHOLE } from "./compact.js";
import type { AgentDeps, Place, Session } from "./deps.js";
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
  /** The same, with every result whole, for macros to go by. */
  const seen: PastTurn[] = [
    { kind: "user", text: talk.task, origin: session.caller.speaksAs.user },
  ];

  async function takeShortcut(place: Place, tools: readonly ToolDescription[]) {
    const offered = tools.map(({ name }) => name);
    const shortcut = await shortcutFor(deps, contextOf(deps, session, place), offered, () => seen);
    if (!shortcut) return undefined;
    const { macro, name, calls, text } = shortcut;
    const payload = { macro, name, calls: calls.length };
    const event = await runner.record(session.run, {
      type: MacroFollowed,
      payload,
      causeId: place.causeId,
      ...place.labels,
    });
    return { text, calls, cutOff: false, event };
  }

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

  // A macro ends by itself, so only the model's turns count.
  for (let [turn, asked] = [1, 0]; asked < talk.maxTurns; turn += 1) {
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

    const shortcut = await takeShortcut(place, tools);
    if (!shortcut) asked += 1;
    const { text, calls, cutOff, event } =
      shortcut ?? (await askModel(deps, runner, session, place, await fitted(tools), tools));
    trail.pass(event);
    if (cutOff) return "cut_off";
    if (calls.length === 0) return "completed";

    // Every call of one reply comes from that reply, and not from the call before it.
    const fromReply = trail.place("");
    const results: Turn["results"][number][] = [];
    const made: PastCall[] = [];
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
      if (take === callTool)
        made.push({ ...call, answer: answerOf(result, "handle" in result && !!result.handle) });
    }
    seen.push({ kind: "model", text, calls: made });
    turns.push({
      said: { role: "assistant", text, calls },
      origin: fromReply.labels.origin,
      results,
    });
  }
  return "turn_limit";
}
