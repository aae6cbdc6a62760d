import { codeOf, messageOf } from "@keelson/core-contracts/internal";
import { post, type Remote } from "./gateway.js";
import type { Spool } from "./spool.js";

const BATCH = 100;

export interface Forwarded {
  sent: number;
  /** The reason for each event that the gateway will not take. They are kept. */
  readonly refused: string[];
}

/**
 * Sends what is waiting, in order. A file goes only once the gateway has said that it has the event,
 * and the gateway stores an id once, so a crash at any point loses and repeats nothing.
 */
export async function forward(
  spool: Spool,
  remote: Remote,
  signal?: AbortSignal,
): Promise<Forwarded> {
  const done: Forwarded = { sent: 0, refused: [] };

  async function send(names: readonly string[]): Promise<void> {
    const texts = [];
    for (const name of names) texts.push(await spool.read(name));
    const events = texts.filter((text) => text !== undefined);
    if (events.length === 0) return;
    try {
      await post(remote, "events/add", `{"events":[${events}]}`, signal);
    } catch (error) {
      if (codeOf(error) !== "input_refused") throw error;
      const [first = "", half] = [names[0], names.length >> 1];
      if (half > 0) return send(names.slice(0, half)).then(() => send(names.slice(half)));
      done.refused.push(messageOf(error));
      return spool.setAside(first, messageOf(error));
    }
    for (const name of names) await spool.remove(name);
    done.sent += events.length;
  }

  const names = await spool.waiting();
  for (let at = 0; at < names.length; at += BATCH) await send(names.slice(at, at + BATCH));
  return done;
}
