import { text } from "node:stream/consumers";
import type { Checkpoint } from "@keelson/checkpoint";
import type { Caller, Clock, IdGenerator, Sensitivity } from "@keelson/core-contracts";
import type { RowChange } from "@keelson/database";
import type { Json, ProviderResponse, Providers } from "@keelson/inference";
import type { Memory } from "@keelson/memory";
import type { Budgets, CommitGroup, ModelAnswered, RunPromotions, RunStores } from "@keelson/runs";
import type { Surroundings, Verdict } from "@keelson/safety";
import type { ServerSentEvent } from "./protocols/protocol.js";

/** What the proxy says in place of removed calls, and what it stores. */
export interface ProxySettings {
  /** The text of a reply whose every call was denied, or held. A customer may read it. */
  readonly deniedText?: string;
  readonly heldText?: string;
  /** `metadata` keeps verdicts and usage, and no message, argument or result that is not held. */
  readonly journal?: "full" | "metadata";
  /** For how long an exact repeat is answered without the provider. By default never. */
  readonly reuseSeconds?: number;
}

/** A call that waits for a person. */
export interface HeldCall {
  readonly id: string;
  readonly tool: string;
  readonly project: string;
  readonly run: string;
  readonly endUser?: string;
  readonly conversation?: string;
}

/** An end user's new messages in one conversation. */
interface SaidMessages {
  readonly project: string;
  readonly conversation: string;
  readonly sensitivity: Sensitivity;
  readonly messages: { id: string; role: string; content: string; name?: string; time?: string }[];
  readonly unverified?: boolean;
}

export interface ModelProxyDeps extends RunStores {
  readonly checkpoint: Checkpoint;
  readonly providers: Providers;
  readonly budgets: Budgets;
  /** The disk that the policy's rules for paths are about. */
  readonly surroundings?: () => Surroundings;
  /** Needed only for requests that ask for memory. */
  readonly memory?: Pick<Memory, "recallForChat" | "countStoredTurns" | "findUnstoredTurns">;
  /** Stores what an end user has said, and learns from it. It must not wait long for other writers. */
  readonly storeMessages?: (caller: Caller, said: SaidMessages) => Promise<void>;
  readonly settings?: ProxySettings;
  /** Shares transactions among the requests under way. By default the proxy has a group of its own. */
  readonly commitGroup?: CommitGroup;
  readonly promoted?: RunPromotions;
  /** Called for each held call. Its change is written in the transaction that journals the reply. */
  readonly onHeld?: (hold: HeldCall) => RowChange;
  readonly now: Clock;
  readonly ids: IdGenerator;
}

/** One request of a client to its model. */
export interface ProxyRequest {
  readonly caller: Caller;
  /** Keys the ids that are made from messages, so that none can confirm a guess. It is never stored. */
  readonly secret: string;
  readonly project: string;
  /** The client's own id for the conversation. Without one, it is known by the history in `body`. */
  readonly conversation?: string;
  readonly sensitivity?: Sensitivity;
  /** Whether to add memory to the prompt, and whether to store the end user's words in theirs. */
  readonly recalls?: boolean;
  readonly remembers?: boolean;
  /** The ids of holds that have been approved, to be answered with their calls, one at each request. */
  readonly approvals?: readonly string[];
  /** The ids of files and containers at the provider that are no one customer's. */
  readonly shared?: readonly string[];
  /** Changed in place, as its results are admitted. */
  readonly body: Json;
  /** What the provider is to get of the request's own query and headers. */
  readonly query?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** If the abort's reason is a `Fault`, a stream ends with that fault as its error event. */
  readonly signal: AbortSignal;
  /** Called with the request's ending, once that is journaled. */
  readonly onAnswered?: (answered: AnsweredRequest) => void;
}

/** How a request ended, with the verdict on each call in its reply. */
export interface AnsweredRequest extends ModelAnswered {
  readonly verdicts: readonly Verdict["verdict"][];
}

/** What to send the client: JSON text, or a stream's events. */
export type ProxyResponse = {
  readonly status: number;
  readonly headers?: ProviderResponse["headers"];
  readonly run?: string;
} & (
  | { readonly text: string; readonly holds?: readonly string[] }
  | { readonly events: AsyncIterable<ServerSentEvent> | Iterable<ServerSentEvent> }
);

export const readModelName = ({ model }: { readonly model?: unknown }) =>
  typeof model === "string" ? model.slice(0, 200) : undefined;

/** A provider's answer as it came, except that a redirect is not the client's to follow. */
export const passThrough = async ({ status, headers, body }: ProviderResponse) => ({
  status: status >= 300 && status < 400 ? 502 : status,
  headers,
  text: await text(body),
});
