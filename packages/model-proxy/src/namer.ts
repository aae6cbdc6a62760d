import { createHmac } from "node:crypto";
import type { ToolCall } from "@keelson/core-contracts";
import { quoteInexactArguments, readArguments, toCanonicalJson } from "@keelson/core-contracts";
import type { AdmittedOutput, MessagePart } from "@keelson/safety";
import { extractText, type WireTurn } from "./protocols/protocol.js";
import { MAX_READ_CHARACTERS } from "./protocols/reply-text.js";

/** A digest that nobody without the client's key can use to confirm a guess at the text. */
export const hashWithSecret = (secret: string, text: string) =>
  createHmac("sha256", secret).update(text).digest("hex").slice(0, 24);

/** A long reply is known by its start, since no more than that is held of a stream. */
const NAMED_CHARACTERS = 1_000_000;

/* Clients resend a reply with its spacing and its arguments' JSON changed, so these leave both out. */
export const removeSpaces = (text: string) =>
  text.slice(0, MAX_READ_CHARACTERS).replace(/\s+/g, "").slice(0, NAMED_CHARACTERS);
export const describeCall = (call: ToolCall) => [
  call.id,
  call.name,
  toCanonicalJson(readArguments(quoteInexactArguments(call))),
];

/** Names each message and call by what it says and how often that was said before, so a history that is resent, cut or edited keeps its names. */
export interface Namer {
  nameMessage(part: MessagePart): string;
  /** Takes each call of the history, in order. It is named only if a name is wanted for it, or for a later call with its id. */
  noteCall(call: ToolCall): void;
  /** The same object always gets the same name. */
  nameCall(call: ToolCall): string;
  nameResult(key: string, value: unknown): string;
  /** Names a result by the text that was admitted of it. */
  nameAdmitted(key: string, output: AdmittedOutput): string;
  /** Digests of the last turns, newest first. A retry has the same name, or the start of it if its history was cut. */
  nameRequest(): string;
  /** The messages that are named from now on are not resent: the user's latest, and the reply. */
  beginNewTurn(): void;
  isInNewTurn(): boolean;
}

/** A request is told from the one before it by this many of its last turns. */
const REQUEST_TURNS = 8;

interface NamerOptions {
  readonly secret: string;
  readonly run: string;
  readonly turns: readonly WireTurn[];
  /** What Keelson may have added to a reply after journaling the model's own words. */
  readonly notices: readonly string[];
}

export function createNamer({ secret, run, turns, notices }: NamerOptions): Namer {
  const counts = new Map<string, number>();
  const calls = new Map<ToolCall, string>();
  const unnamed = new Map<string, ToolCall[]>();
  const endings = notices.map(removeSpaces);
  let isInNewTurn = false;
  let requestName: string | undefined;
  // Taken now, since admitting and recall change the request's body.
  const ending = turns
    .filter(({ kind }) => kind !== "system")
    .slice(-REQUEST_TURNS)
    .reverse()
    .map((turn) => (turn.kind === "result" ? turn.callId : extractText(turn.content)));

  function name(...essence: string[]): string {
    const digest = hashWithSecret(secret, [run, ...essence].join("\0"));
    const count = counts.get(digest) ?? 0;
    counts.set(digest, count + 1);
    return `${digest}-${count}`;
  }

  function removeNotice(text: string): string {
    const notice = endings.find((one) => one && text.endsWith(one));
    return (notice && text.slice(0, -notice.length)) || text;
  }

  return {
    nameMessage: ({ role, text }) =>
      name(role, role === "assistant" ? removeNotice(removeSpaces(text)) : text),
    noteCall(call) {
      if (!unnamed.get(call.id)?.push(call)) unnamed.set(call.id, [call]);
    },
    nameCall(call) {
      // Only calls with one id can be equal, and those are counted in order.
      for (const one of [...(unnamed.get(call.id) ?? []), call])
        if (!calls.has(one)) calls.set(one, name("call", ...describeCall(one)));
      unnamed.delete(call.id);
      return calls.get(call) ?? "";
    },
    nameResult: (key, value) =>
      name("result", key, typeof value === "string" ? value : toCanonicalJson(value)),
    nameAdmitted: (key, { texts }) => name("admitted", key, ...texts),
    nameRequest() {
      requestName ??= ending
        .map((text) => hashWithSecret(secret, `${run}\0${text}`).slice(0, 12))
        .join("");
      return requestName;
    },
    beginNewTurn() {
      isInNewTurn = true;
    },
    isInNewTurn: () => isInNewTurn,
  };
}
