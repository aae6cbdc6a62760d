import type { ArtifactStore } from "@keelson/artifact-store";
import type { Origin, Sensitivity } from "@keelson/core-contracts";
import { type Clock, coreFault, type IdGenerator } from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { CanarySettings } from "./canary/bounds.js";
import type { Candidate } from "./candidate.js";
import type { Measurement, PromotionEvidence } from "./evidence.js";

/** A change that is ready to be proposed, with the labels that it will be stored under. */
export type CandidateDraft<Content = unknown> = Omit<Candidate<Content>["body"], "kind"> & {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
};

/** What a person asked for in `promotion_propose` or `promotion_revise`. */
export interface DraftRequest {
  readonly name: string;
  readonly project: string;
  /** The folder that holds a revision. */
  readonly from?: string;
  readonly order?: readonly string[];
}

type WithBasis<Found> = Found & { readonly basis: PromotionEvidence["basis"] };

/** Teaches promotion one kind of change: how to check it, measure it and tell how its runs went. */
export interface Subject<Content = unknown> {
  /** Builds a draft for the `promotion_propose` and `promotion_revise` operations. */
  draft?(wish: DraftRequest): Promise<CandidateDraft<Content>>;
  /** Lists drafts to propose automatically, whenever all candidates are advanced. */
  listAutomaticDrafts?(): Promise<CandidateDraft<Content>[]>;
  /** Describes the change, as a diff or in words. The default is the candidate's summary. */
  describe?(candidate: Candidate<Content>): Promise<string>;
  /** Checks that the change works. A result whose `basis` is `predicted` never passes the gate. */
  verify(
    candidate: Candidate<Content>,
    signal?: AbortSignal,
  ): Promise<WithBasis<{ passed: boolean; detail: string }>>;
  /**
   * Measures the change against what is live. Return undefined if the measurement will be filed
   * from outside, and the candidate waits for it.
   */
  measure(
    candidate: Candidate<Content>,
    signal?: AbortSignal,
  ): Promise<WithBasis<Measurement> | undefined>;
  /**
   * Names a permission that the change has and the live version lacks. The gate then refuses the
   * change, without running it.
   */
  findWidening?(candidate: Candidate<Content>): Promise<string | undefined>;
  /** Says why the change has stopped applying, if it has. The candidate is then withdrawn. */
  findObsolescence?(candidate: Candidate<Content>): Promise<string | undefined>;
  isReadOnlyMacro?(candidate: Candidate<Content>): Promise<boolean>;

  /**
   * Replays the latest real runs from the time `since`, without affecting them, and says for each
   * whether the change would have worked. `since` is 0 in testing, and the start of the stage in
   * shadow.
   */
  replayRuns(
    candidate: Candidate<Content>,
    since: number,
    signal?: AbortSignal,
  ): Promise<boolean[]>;
  /** The share of replayed runs in which the change must work, from 0 to 1. */
  readonly floor: number;
  /** Says whether a run went well, in either arm. Return undefined while that is not known. */
  judge(candidate: Candidate<Content>, run: string): Promise<boolean | undefined>;

  /**
   * For a kind that the owner can also install directly, such as a skill. Without this, a change is
   * live for as long as its candidate is in production.
   */
  readonly installer?: {
    /** Identifies the installed version. `restore` is given such an identifier. */
    current(reader: Reader, candidate: Candidate<Content>): Promise<string>;
    install(tx: Transaction, candidate: Candidate<Content>): Promise<void>;
    restore(tx: Transaction, candidate: Candidate<Content>, earlier: string): Promise<void>;
  };
}

/** The stores, settings and subjects that promotion's functions and operations work on. */
export interface PromotionDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
  readonly now: Clock;
  readonly ids: IdGenerator;
  readonly settings: CanarySettings;
  /** A subject for each kind of change, by the kind's name. */
  readonly subjects: Readonly<Record<string, Subject>>;
  /** Whether the policy lets macros that only read skip approval. */
  promotesReadOnlyMacros(): boolean;
  /** Called after each decision that this process commits. */
  onMoved(): void;
}

/** Programs that share a database may know different kinds. Each leaves the others' alone. */
export const hasSubject = ({ subjects }: PromotionDeps, kind: string) =>
  Object.hasOwn(subjects, kind);

export function getSubject(deps: PromotionDeps, kind: string): Subject {
  if (hasSubject(deps, kind)) return deps.subjects[kind] as Subject;
  const known = Object.keys(deps.subjects).join(", ");
  throw coreFault("invalid_input", `No subject has the kind ${kind}. Use one of: ${known}.`);
}
