import { getErrorCode, getErrorMessage, toBatches } from "@keelson/core-contracts";
import { callGateway, type GatewayAccess } from "./call-gateway.js";
import type { Spool } from "./spool.js";

const BATCH = 100;

/** What one round of forwarding did. */
export interface Forwarded {
  sent: number;
  /** The gateway's reason for each event that it refused. Those events stay on disk. */
  readonly refused: string[];
}

/**
 * Sends the waiting events, in order. A file is deleted only once the gateway has confirmed its
 * event, and the gateway stores each id once, so a crash at any point neither loses nor repeats an
 * event.
 */
export async function forwardEvents(
  spool: Spool,
  remote: GatewayAccess,
  signal?: AbortSignal,
): Promise<Forwarded> {
  const done: Forwarded = { sent: 0, refused: [] };

  async function send(names: readonly string[]): Promise<void> {
    const texts = [];
    for (const name of names) texts.push(await spool.read(name));
    const events = texts.filter((text) => text !== undefined);
    if (events.length === 0) return;
    try {
      await callGateway(remote, "events/add", `{"events":[${events}]}`, signal);
    } catch (error) {
      if (getErrorCode(error) !== "input_refused") throw error;
      const [first = "", half] = [names[0], names.length >> 1];
      if (half > 0) return send(names.slice(0, half)).then(() => send(names.slice(half)));
      done.refused.push(getErrorMessage(error));
      return spool.setAside(first, getErrorMessage(error));
    }
    for (const name of names) await spool.remove(name);
    done.sent += events.length;
  }

  for await (const names of toBatches(await spool.listWaiting(), BATCH)) await send(names);
  return done;
}
