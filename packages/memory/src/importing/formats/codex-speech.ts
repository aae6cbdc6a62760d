import type { Origin } from "@keelson/core-contracts";
import { createEchoFilter, readContent, readTypedText } from "@keelson/safety";
import { z } from "zod";
import { deriveTurnMessageId } from "../../writing/messages.js";
import { dropIfInvalid, type FollowedLog } from "../format.js";
import type { RolloutLine } from "./codex-lines.js";

/*
 * Who said what in a Codex rollout. A message is there twice: as an event, which has only what was
 * said, and as an item for the model, where the role `user` also carries Codex's own context.
 */

type Role = "user" | "assistant";

const Blocks = z.array(z.looseObject({ type: z.string(), text: dropIfInvalid(z.string()) }));
const Phase = dropIfInvalid(z.string());

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["user_message", "agent_message"]), message: z.string(), phase: Phase }),
  z.object({ type: z.enum(["UserMessage", "AgentMessage"]), content: Blocks, phase: Phase }),
]);

const Item = z.object({
  type: z.literal("message"),
  role: z.enum(["user", "assistant"]),
  content: Blocks,
  phase: Phase,
});

/** A block that Codex wrote: one whole element, such as `<environment_context>`, a file of instructions or a warning. */
const INJECTED =
  /^(?:<(?!private\b|external\b)([a-z_]+)[ >][\s\S]*<\/\1>$|<\/?image\b[^>]*>$|# AGENTS\.md instructions|Warning: )/;

/** The editor extension puts the open files before what was typed. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE|Files mentioned)[\s\S]*\n## My request(?: for Codex)?:/;

interface Utterance {
  readonly line: RolloutLine;
  readonly role: Role;
  readonly text: string;
  readonly phase?: string;
}

export interface RolloutSpeech extends Pick<Utterance, "line" | "role" | "text"> {
  readonly id: string;
  readonly origin?: Origin;
}

function readEvent(line: RolloutLine): Utterance | undefined {
  const { payload } = line;
  const event = Event.safeParse(payload.type === "item_completed" ? payload.item : payload).data;
  if (!event) return undefined;
  const role = /^user/i.test(event.type) ? "user" : "assistant";
  const text = "message" in event ? event.message : event.content.map((one) => one.text).join("");
  return { line, role, text, phase: event.phase };
}

function readItem(line: RolloutLine): Utterance | undefined {
  const item = Item.safeParse(line.payload).data;
  if (!item) return undefined;
  const { role, phase } = item;
  const own = readContent(item.content).texts.filter(
    (text) => role === "assistant" || !INJECTED.test(text.trim()),
  );
  return own.length > 0 ? { line, role, phase, text: own.join("\n") } : undefined;
}

/** Reads one thread's lines in order. Call it with no line at the end, for what it has held back. */
export function createSpeechReader(log?: FollowedLog): (line?: RolloutLine) => RolloutSpeech[] {
  const echoes = createEchoFilter();
  const rolesWithEvents = new Set<Role>();
  /** Items count only in a rollout that has no such events, which the next lines show. */
  let held: Utterance[] = [];
  const turnsMessages = new Set<string>();
  let [prompts, lastTurn] = [0, ""];

  function toSpeech({ line, role, text: given, phase }: Utterance): RolloutSpeech[] {
    if (role === "user") {
      if (echoes.hear(given)) log?.keepLine();
      prompts += 1;
    }
    const whole =
      role === "user" ? readTypedText(given.trim()) : { text: given, origin: undefined };
    const turn = line.turn ?? `${prompts}`;
    if (turn !== lastTurn) turnsMessages.clear();
    lastTurn = turn;
    const { conversation } = line.thread.session;
    const hooksId = deriveTurnMessageId(conversation, turn, { role, content: whole.text });
    const key = `${hooksId}\n${whole.text}`;
    if (line.isInherited || turnsMessages.has(key) || whole.text.trim() === "") return [];

    // A hook has stored the prompt and the last reply under such an id, which others of their length must not take.
    const isOwnId = phase === "commentary" || turnsMessages.has(hooksId);
    const id = isOwnId ? `${hooksId}/${turnsMessages.size}` : hooksId;
    turnsMessages.add(key).add(id);
    const text = role === "user" ? whole.text.replace(EDITOR_CONTEXT, "") : echoes.remove(given);
    return [{ line, role, id, text: text.trim(), origin: whole.origin }];
  }

  return (line) => {
    const event = line?.type === "event_msg" ? readEvent(line) : undefined;
    const item = line?.type === "response_item" ? readItem(line) : undefined;
    const role = (event ?? item)?.role;
    if (event) rolesWithEvents.add(event.role);
    if (!role && line && !line.payload.call_id) return [];

    const due = held.filter((one) => one.role !== role);
    held = held.filter((one) => one.role === role && !event);
    if (item && !rolesWithEvents.has(item.role)) held.push(item);
    return [...due, ...(event ? [event] : [])].flatMap(toSpeech);
  };
}
