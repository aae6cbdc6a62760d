import type {
  Caller,
  CheckedCall,
  Clock,
  IdGenerator,
  ToolArguments,
  ToolCall,
  ToolDescription,
} from "@keelson/core-contracts";
import type { LedgerReader, Policy, Seen, Verdict } from "@keelson/safety";
import type { Party } from "./context.js";
import type { ReadAccess } from "./holding/approver.js";
import type { Hold } from "./holding/hold.js";
import type { Offers } from "./holding/offers.js";
import type { CheckpointStore } from "./store.js";

/** Asks a person about a held call. Never back it with a model. Returning `later` leaves the call waiting. */
export type Approve = (held: {
  readonly id: string;
  readonly caller: Caller;
  readonly tool: string;
  readonly arguments: ToolArguments;
  /** Each source in it quotes the text that the value came from. */
  readonly verdict: Verdict;
  readonly explanation: string;
  /** What answering `conversation` or `always` would allow, in words to show the person. */
  readonly offers: Offers;
  readonly signal?: AbortSignal;
}) => Approval | Promise<Approval>;

export type Approval = boolean | "conversation" | "always" | "later";

/** Finds which texts of a run may mention a value. Its ledgers are searched through `searchLedgers`. */
export interface ProvenanceIndex {
  /** All that a run has put before its model, as far as the party may read it. */
  readLedger(party: Party, policy: Policy): Promise<LedgerReader>;
  /** The same for a history that the client has sent whole. It uses the run's index where the texts are the same. */
  readResentLedger(party: Party, policy: Policy, seen: readonly Seen[]): Promise<LedgerReader>;
  /** Indexes what is new in the run's journal, or the first part of it if there is much. */
  indexRun(party: Party, policy: Policy): Promise<void>;
  /** The same, once a resent history has grown enough. `commit` first writes that history into the journal. */
  indexResentRun(
    party: Party,
    policy: Policy,
    seen: readonly Seen[],
    commit: () => Promise<void>,
  ): Promise<void>;
}

/** What the journal knows of runs. A checkpoint with no journal has none. */
export interface RunHistory extends ProvenanceIndex {
  readHalt(party: Party): Promise<"paused" | "cancelled" | undefined>;
  /** The prompts that the party's models have scheduled for themselves. */
  listScheduledPrompts(party: Party): Promise<string[]>;
  /** Whether a workflow waits for this hold, and so goes on by itself once it is answered. */
  isAwaited(hold: Hold): Promise<boolean>;
}

/** The memories that may mention these values, and the confidential ones that these outgoing texts may repeat. */
export type FindMemories = (
  party: Party,
  wanted: { values: string[]; outgoing: string[] },
) => Promise<Seen[]>;

/** A tool in the registry. */
export interface KnownTool extends ToolDescription {
  /** For an MCP server's tool: the server's name, and the definition that the server lists. */
  readonly listing?: { readonly server: string; readonly definition: ToolDescription };
  /** What a client must be told of the tool beside its definition, as MCP's `_meta`. */
  readonly meta?: Readonly<Record<string, unknown>>;
}

/** The tools that are Keelson's own to run. */
export interface ToolRegistry {
  check(call: ToolCall): CheckedCall;
  readonly tools: ReadonlyMap<string, KnownTool>;
}

export interface CheckpointDeps {
  /** Read at each call, so that the policy can change. */
  readonly policy: () => Policy;
  readonly store: CheckpointStore;
  readonly history?: RunHistory;
  readonly findMemories?: FindMemories;
  /** Returns the caller without any access that it has lost since it was authenticated. */
  readonly refresh?: (caller: Caller) => Promise<Caller>;
  readonly readAccess?: ReadAccess;
  /** The projects that the repository in a folder has, or has had. */
  readonly listUsedProjects?: (folder: string) => Promise<string[]>;
  readonly approve?: Approve;
  /** Writes the sentence that tells a person how to approve a held call, or release a result. */
  readonly advise: (hold: {
    id: string;
    tool: string;
    verdict?: Verdict;
    offers?: Offers;
  }) => string;
  readonly now: Clock;
  readonly ids: IdGenerator;
}

/** What judging and admitting need inside one conversation. */
export interface ConversationDeps extends CheckpointDeps {
  /** Without a registry, any name counts as a tool and any object as valid arguments. */
  readonly registry?: ToolRegistry;
  /** All that the conversation has put before its model: what the journal has of it, and what it keeps itself. */
  readLedgers(
    party: Party,
    policy: Policy,
  ): Promise<{ journaled?: LedgerReader; own: LedgerReader }>;
  /** Writes the run down as far as it has come, so that a hold follows it in the journal. */
  beforeHold(): Promise<void>;
}
