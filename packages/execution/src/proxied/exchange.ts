import { text } from "node:stream/consumers";
import type { Checkpoint } from "@keelson/checkpoint/internal";
import type { Caller, Clock, Ids, Sensitivity } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import type { Answer, Json, Providers, Sent } from "@keelson/inference/internal";
import type { Memory } from "@keelson/memory/internal";
import type { Surroundings } from "@keelson/safety/internal";
import type { Budgets } from "../budgets/budgets.js";
import type { ModelAnswered } from "../events.js";
import type { Promoted } from "../promoted.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";

export interface ProxySettings {
  /** What stands in a reply whose every call was removed. A customer may read it. */
  readonly deniedText?: string;
  readonly heldText?: string;
  /** `metadata` keeps verdicts and usage, and no message, argument or result that is not held. */
  readonly journal?: "full" | "metadata";
  /** For how long an exact repeat is answered without the provider. By default never. */
  readonly reuseSeconds?: number;
}

export interface ProxyDeps extends StepRunnerDeps {
  readonly checkpoint: Checkpoint;
  readonly surroundings: () => Surroundings;
  readonly memory: Pick<Memory, "locate" | "evidenceAt">;
  readonly providers: Providers;
  readonly budgets: Budgets;
  readonly settings: ProxySettings;
  readonly promoted?: Promoted;
  /** Hears of each held call, in the transaction that journals its reply. */
  readonly onHeld?: (
    tx: Transaction,
    hold: {
      id: string;
      tool: string;
      project: string;
      run: string;
      endUser?: string;
      conversation?: string;
    },
  ) => Promise<void>;
  readonly now: Clock;
  readonly ids: Ids;
}

/** One request of a client to its model. */
export interface Exchange {
  readonly caller: Caller;
  /** Keys the ids that are made from messages, so that none can confirm a guess. It is never stored. */
  readonly secret: string;
  readonly project: string;
  readonly conversation?: string;
  readonly sensitivity?: Sensitivity;
  readonly recalls?: boolean;
  /** The ids of holds that have been approved, to be answered with their calls, one at each request. */
  readonly approvals?: readonly string[];
  /** Changed in place. */
  readonly body: Json;
  /** What the provider is to get of the request's own query and headers. */
  readonly query: string;
  readonly headers: Readonly<Record<string, string>>;
  /** If it aborts with a fault as its reason, a stream ends by telling that. */
  readonly signal: AbortSignal;
  /** Hears how it ended, once that is journaled. */
  readonly onAnswered?: (answered: Answered) => void;
}

export interface Answered extends ModelAnswered {
  readonly verdicts: readonly ("allow" | "ask" | "deny")[];
}

export type Relayed = {
  readonly status: number;
  readonly headers?: Answer["headers"];
  readonly run?: string;
} & (
  | { readonly text: string; readonly holds?: readonly string[] }
  | { readonly events: AsyncIterable<Sent> | Iterable<Sent> }
);

export const modelIn = ({ model }: Json) =>
  typeof model === "string" ? model.slice(0, 200) : undefined;

/** A redirect is not the client's to follow. */
export const asItIs = async ({ status, headers, body }: Answer) => ({
  status: status >= 300 && status < 400 ? 502 : status,
  headers,
  text: await text(body),
});
