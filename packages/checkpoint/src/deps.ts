import type {
  Caller,
  CheckedCall,
  Clock,
  Ids,
  ToolArguments,
  ToolCall,
  ToolDescription,
} from "@keelson/core-contracts/internal";
import type { Ledger, Policy, Seen, Verdict } from "@keelson/safety/internal";
import type { Party } from "./context.js";
import type { Hold } from "./holding/hold.js";
import type { CheckpointStore } from "./store.js";

/** Asks a person about a held call. Never back it with a model. `later` leaves it waiting. */
export type Approve = (held: {
  readonly id: string;
  readonly caller: Caller;
  readonly tool: string;
  readonly arguments: ToolArguments;
  /** Each source in it quotes the text that the value came from. */
  readonly verdict: Verdict;
  readonly explanation: string;
  readonly signal?: AbortSignal;
}) => Answer | Promise<Answer>;
type Answer = boolean | "always" | "later";

/** What runs have read, and what memory holds. */
export interface History {
  ledgerOf(party: Party, policy: Policy): Promise<Ledger>;
  /** The memories that may mention these values, and the confidential ones that these texts may repeat. */
  memories?(party: Party, wanted: { values: string[]; outgoing: string[] }): Promise<Seen[]>;
}

/** A tool, with what tells it from another of the same name. */
export interface KnownTool extends ToolDescription {
  /** For a server's tool: the server, and the tool as that lists it. */
  readonly listing?: { readonly server: string; readonly definition: ToolDescription };
}

export interface CheckpointDeps {
  /** Asked at each call, so that it can change. */
  readonly policy: () => Policy;
  readonly store: CheckpointStore;
  readonly history: History;
  /** Where the tools are Keelson's to run. Without it, any name is a tool and any object its arguments. */
  readonly registry?: {
    check(call: ToolCall): CheckedCall;
    readonly tools: ReadonlyMap<string, KnownTool>;
  };
  /** The same caller, less whatever it has lost since it was made. */
  readonly refresh?: (caller: Caller) => Promise<Caller>;
  readonly haltOf?: (party: Party) => Promise<"paused" | "cancelled" | undefined>;
  readonly approve?: Approve;
  /** Whether a workflow waits for this hold, and so goes on by itself once it is answered. */
  readonly isAwaited?: (hold: Hold) => Promise<boolean>;
  /** How a person lets a held call through, or releases a result, in a sentence. */
  readonly advise: (hold: { id: string; tool: string; verdict?: Verdict }) => string;
  readonly now: Clock;
  readonly ids: Ids;
}
