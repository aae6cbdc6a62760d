import { coreFault } from "@keelson/core-contracts";
import type { Methods, OutputOf } from "@keelson/runtime";
import { type Button, type DiscordReply, fitsInMessage } from "./message.js";

const ANSWERABLE_KINDS = ["call", "result", "question"];

/**
 * Shows the oldest held call, withheld result or question, or the one that follows the id `after`.
 */
export async function showNextApproval(keelson: Methods, after?: string, said: string[] = []) {
  const waiting = (await keelson.inbox()).items.filter(({ kind }) =>
    ANSWERABLE_KINDS.includes(kind),
  );
  const at = (waiting.findIndex(({ id }) => id === after) + 1) % waiting.length;
  const id = waiting[at]?.id;
  if (id === undefined) return { lines: [...said, "Nothing waits that you can answer here."] };

  const held = await keelson.held({ id });
  const heading = [...said, `${at + 1} of ${waiting.length}, in project ${held.project}:`];
  const whole = [...heading, ...formatHold(held)];
  const button = (label: string, style: Button["style"]) => {
    return { label, style, id: `${label.toLowerCase()}:${id}` };
  };
  const others = [
    button("Decline", "danger"),
    ...(waiting.length > 1 ? [button("Skip", "plain")] : []),
  ];
  const offer = held.offers?.conversation;
  const offering = [...whole, `Conversation also allows ${offer}.`];
  if (offer && fitsInMessage(offering)) {
    const buttons = [button("Approve", "good"), button("Conversation", "plain"), ...others];
    return { lines: offering, buttons };
  }
  // Nobody should approve what they have seen only the start of.
  if (fitsInMessage(whole))
    return { lines: whole, buttons: [button("Approve", "good"), ...others] };
  const advice = `It is too long to show here. Read it with: keelson held ${id}`;
  return { lines: [...heading, held.summary.slice(0, 500), advice], buttons: others };
}

function formatHold({ summary, tool, arguments: args, text }: OutputOf<"held">): string[] {
  const shown = args === undefined ? JSON.stringify(text) : `${tool} ${args}`;
  return [summary.replace(/\s+/g, " "), shown];
}

/**
 * Handles a button press. The button's id names a hold but grants nothing, since the operation
 * checks the person who pressed it.
 */
export async function handleButton(keelson: Methods, button: string): Promise<DiscordReply> {
  const [, action, id] = /^(approve|conversation|decline|skip):(.+)$/.exec(button) ?? [];
  if (!id) throw coreFault("invalid_input", "That button is not one of Keelson's.");
  if (action === "skip") return showNextApproval(keelson, id);
  const { status } = await (action === "decline"
    ? keelson.decline({ id })
    : keelson.approve({ id, conversation: action === "conversation" }));
  return showNextApproval(keelson, undefined, [`${id} is ${status}.`, ""]);
}
