import type { ArtifactStore } from "@keelson/artifact-store";
import type { Origin, Sensitivity } from "@keelson/core-contracts";
import type { Clock, Ids } from "@keelson/core-contracts/internal";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { CanarySettings } from "./canary/bounds.js";
import type { Candidate, Kind } from "./candidate.js";
import type { Evidence, Measurement } from "./evidence.js";

export type Draft<Content = unknown> = Omit<Candidate<Content>["body"], "kind"> & {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
};

export interface Wish {
  readonly name: string;
  readonly project: string;
  /** A folder with a revision in it. */
  readonly from?: string;
  readonly order?: readonly string[];
}

type Based<Found> = Found & { readonly basis: Evidence["basis"] };

/** All that promotion knows of one kind of candidate. */
export interface Subject<Content = unknown> {
  draft(wish: Wish): Promise<Draft<Content>>;
  /** What could be proposed with nobody asking. */
  unprompted?(): Promise<Draft<Content>[]>;
  /** What it would change, as a diff or in words. */
  describe(candidate: Candidate<Content>): Promise<string>;
  verify(
    candidate: Candidate<Content>,
    signal?: AbortSignal,
  ): Promise<Based<{ passed: boolean; detail: string }>>;
  /** There is none where only someone outside Keelson can measure. */
  measure(
    candidate: Candidate<Content>,
    signal?: AbortSignal,
  ): Promise<Based<Measurement> | undefined>;
  /** What it could do that what is live cannot. */
  widening(candidate: Candidate<Content>): Promise<string | undefined>;
  /** Why it no longer applies. */
  obsolescence?(candidate: Candidate<Content>): Promise<string | undefined>;
  isReadOnlyMacro?(candidate: Candidate<Content>): Promise<boolean>;

  /** For each of the latest real runs from a time on, whether it would have done. None of them is affected. */
  rehearse(candidate: Candidate<Content>, since: number, signal?: AbortSignal): Promise<boolean[]>;
  /** The share of those that it must reach. */
  readonly floor: number;
  /** Whether a run went well, in either arm. There is no answer while that is not known. */
  judge(candidate: Candidate<Content>, run: string): Promise<boolean | undefined>;

  /** For a kind that the owner can also install. Any other is live for as long as it is in production. */
  readonly shelf?: {
    current(reader: Reader, candidate: Candidate<Content>): Promise<string>;
    install(tx: Transaction, candidate: Candidate<Content>): Promise<void>;
    restore(tx: Transaction, candidate: Candidate<Content>, earlier: string): Promise<void>;
  };
}

export interface PromotionDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly now: Clock;
  readonly ids: Ids;
  readonly settings: CanarySettings;
  readonly subjects: Readonly<Record<Kind, Subject>>;
  /** A person has said in the policy that these need no approval. */
  promotesReadOnlyMacros(): boolean;
  /** Hears of each move that this process has committed. */
  onMoved(): void;
}
