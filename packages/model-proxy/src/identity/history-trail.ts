import type { ToolCall } from "@keelson/core-contracts";
import { writeJson } from "@keelson/inference";
import { describeCall, hashWithSecret, removeSpaces } from "../namer.js";
import { extractText, type WireTurn } from "../protocols/protocol.js";
import type { ProxyRequest } from "../request.js";

/*
 * A client with no id for its conversation is known by the history that it resends. A trail stands for that history:
 * one short keyed digest for each user message, reply and result. System messages are kept apart, since many hold
 * the time of day.
 */

/** How many entries identify a point in a history. A client may change or drop anything before them. */
export const POINT_ENTRIES = 8;

/** Replies with this many characters are taken not to be the same by chance. */
const DISTINCTIVE_LENGTH = 200;

/** A model's reply, as a client sends it back with its next request. */
export interface ResentReply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The provider's id for its text, which some clients send in place of the text. */
  readonly itemId?: string;
}

export interface HistoryTrail {
  /** Of the end of the history, oldest first. */
  readonly digests: readonly string[];
  readonly system: string;
  /** The last two replies, the latest first, each with the length of `digests` up to its end. */
  readonly replies: readonly { readonly end: number; readonly isDistinctive: boolean }[];
  /** Whether the model has been shown a reply to the user, or a result. Before that, the words could be anyone's. */
  readonly isUnderWay: boolean;
  readonly endsInResult: boolean;
  /** The digest of a reply that follows this history. Undefined for a reply with nothing in it. */
  digestReply(reply: ResentReply): string | undefined;
}

export function readTrail(
  { caller, project, secret }: ProxyRequest,
  turns: readonly WireTurn[],
): HistoryTrail {
  const salt = [project, caller.entityId, caller.onBehalfOf?.endUser];
  const digest = (value: unknown) => hashWithSecret(secret, writeJson([salt, value])).slice(0, 16);
  const digestReply: HistoryTrail["digestReply"] = ({ text, calls, itemId }) => {
    // Clients resend calls faithfully, but may drop the text beside them.
    const essence = calls.length > 0 ? calls.map(describeCall) : removeSpaces(text) || itemId;
    return essence && digest(["reply", essence]);
  };

  const entries = listEntries(turns);
  const replyPlaces = entries.flatMap(({ kind }, at) => (kind === "reply" ? at : []));
  const recent = entries.slice(Math.max((replyPlaces.at(-2) ?? 0) - POINT_ENTRIES, 0));
  const firstAsked = entries.findIndex(({ kind }) => kind === "user");
  const isDistinctive = ({ text, calls, itemId }: ResentReply) =>
    calls.length > 0 || itemId !== undefined || text.length >= DISTINCTIVE_LENGTH;
  return {
    digestReply,
    digests: recent.map((entry) =>
      entry.kind === "reply" ? (digestReply(entry) ?? "") : digest(entry.read()),
    ),
    system: digest(
      turns.flatMap((turn) => (turn.kind === "system" ? extractText(turn.content) : [])),
    ),
    replies: recent
      .flatMap((entry, at) =>
        entry.kind === "reply" ? { end: at + 1, isDistinctive: isDistinctive(entry) } : [],
      )
      .slice(-2)
      .reverse(),
    isUnderWay: replyPlaces.some((at) => at > firstAsked),
    endsInResult: entries.at(-1)?.kind === "result",
  };
}

/** A digest that a request shares with its identical retries. System messages are left out, as from a trail. */
export function digestAttempt(request: ProxyRequest, turns: readonly WireTurn[], after?: string) {
  const length = turns.filter(({ kind }) => kind !== "system").length;
  return hashWithSecret(
    request.secret,
    writeJson([after, length, readTrail(request, turns).digests]),
  );
}

/** The digests that identify the point where this history ends, newest first. */
export const toPoint = (digests: readonly string[]) => digests.slice(-POINT_ENTRIES).reverse();

type Entry = ({ kind: "reply" } & ResentReply) | { kind: "user" | "result"; read(): unknown };

function listEntries(turns: readonly WireTurn[]): Entry[] {
  const entries: Entry[] = [];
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
      const text = earlier.text + extractText(turn.content);
      const calls = [...earlier.calls, ...turn.calls];
      if (text.trim() || calls.length > 0 || turn.itemId)
        entries.push({ kind: "reply", text, calls, itemId: turn.itemId });
    }
  }
  return entries;
}
