import type { ToolCall } from "@keelson/core-contracts";
import { writeJson } from "@keelson/inference";
import { describeCall, hashWithSecret, removeSpaces } from "../namer.js";
import type { WireTurn } from "../protocols/protocol.js";
import { extractText } from "../protocols/protocol.js";
import type { ProxyRequest } from "../request.js";

/*
 * A client with no id for its conversation is known by the history that it resends. A trail stands for the end of a
 * history: one short keyed digest for each user message, reply and result. System messages are kept apart, since
 * many hold the time of day.
 */

/** How many entries of a history are compared. */
const MAX_ENTRIES = 64;

/** A run is looked up by this many entries, which a history must share with it unless it is shorter. */
const KEY_ENTRIES = 3;

/** With this many equal entries at the end, a client may have changed or dropped anything before them. */
const CONVINCING_ENTRIES = 8;

/** A model's reply, as a client sends it back with its next request. */
export interface ResentReply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The provider's id for its text, which some clients send in place of the text. */
  readonly itemId?: string;
}

export interface HistoryTrail {
  readonly digests: readonly string[];
  readonly system: string;
  /** The lengths at which an earlier request of the same conversation, or its reply, can have ended. */
  readonly ends: readonly number[];
  /** The length up to the end of its last reply. */
  readonly lastReplyEnd: number;
  /** The model has not yet answered the user, so these words could be anyone's. */
  readonly isOpening: boolean;
  /** The digest of the reply that follows this history. Undefined for a reply with nothing in it. */
  digestReply(reply: ResentReply): string | undefined;
}

export function readTrail(
  { caller, project, secret }: ProxyRequest,
  turns: readonly WireTurn[],
  /** The digests of what came before, for a request that sends only what is new. */
  earlier: readonly string[] = [],
): HistoryTrail {
  const salt = [project, caller.entityId, caller.onBehalfOf?.endUser];
  const digest = (value: unknown) => hashWithSecret(secret, writeJson([salt, value])).slice(0, 16);
  const digestReply: HistoryTrail["digestReply"] = ({ text, calls, itemId }) => {
    // Clients resend calls faithfully, but may drop the text beside them.
    const essence = calls.length > 0 ? calls.map(describeCall) : removeSpaces(text) || itemId;
    return essence && digest(["reply", essence]);
  };

  const entries = listEntries(turns);
  const recent = entries.slice(-MAX_ENTRIES);
  const digests = recent.map((entry) =>
    entry.kind === "reply" ? (digestReply(entry) ?? "") : digest(entry.read()),
  );
  const replies = recent.flatMap(({ kind }, at) => (kind === "reply" ? at : []));
  // From the reply before the last, since a client may add an assistant's message of its own.
  const from = Math.max(replies.at(-2) ?? replies[0] ?? 1, 1);
  const firstAsked = entries.findIndex(({ kind }) => kind === "user");
  return {
    digestReply,
    digests: [...earlier, ...digests].slice(-MAX_ENTRIES),
    system: digest(
      turns.flatMap((turn) => (turn.kind === "system" ? extractText(turn.content) : [])),
    ),
    ends: recent.map((_, at) => at + 1).filter((end) => end >= from),
    lastReplyEnd: (replies.at(-1) ?? -1) + 1,
    isOpening: earlier.length === 0 && !entries.some(({ kind }, at) => kind === "reply" && at > firstAsked),
  };
}

type HistoryEntry =
  ({ kind: "reply" } & ResentReply) | { kind: "user" | "result"; read(): unknown };

function listEntries(turns: readonly WireTurn[]): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  for (const turn of turns) {
    const last = entries.at(-1);
    if (turn.kind === "result")
      entries.push({
        kind: "result",
        read: () => [turn.callId, extractText(turn.value) || turn.value],
      });
    else if (turn.kind === "user" && extractText(turn.content).trim())
      entries.push({ kind: "user", read: () => extractText(turn.content).trim() });
    else if (turn.kind === "assistant") {
      // A client may split one reply into several messages.
      const earlier = last?.kind === "reply" && entries.pop() ? last : { text: "", calls: [] };
      const reply = {
        text: earlier.text + extractText(turn.content),
        calls: [...earlier.calls, ...turn.calls],
        itemId: turn.itemId,
      };
      if (reply.text.trim() || reply.calls.length > 0 || reply.itemId) entries.push({ kind: "reply", ...reply });
    }
  }
  return entries;
}

/** What a history that ends in these entries is looked up by. */
export const toLookupKey = (digests: readonly string[]) => digests.slice(-KEY_ENTRIES).join("");

/**
 * How well the end of a resent history fits the end of a stored one: the number of entries that they share, doubled
 * past any such number if neither has an entry that the other contradicts. Zero if they are two conversations.
 */
export function scoreOverlap(resent: readonly string[], stored: readonly string[]): number {
  let shared = 0;
  const most = Math.min(resent.length, stored.length);
  while (shared < most && resent.at(-1 - shared) === stored.at(-1 - shared)) shared += 1;
  // A client may drop its oldest messages, but it cannot have had more than were stored.
  const isWhole =
    shared === most && (resent.length <= stored.length || stored.length >= MAX_ENTRIES);
  return isWhole ? 2 * MAX_ENTRIES + shared : shared >= CONVINCING_ENTRIES ? shared : 0;
}
