import type { ArtifactRef, Clock, IdGenerator } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";

/** Keeps the artifacts that an event names from being collected, until the event is erased. */
export interface ArtifactHolds {
  hold(
    tx: Transaction,
    holds: readonly { holder: string; project: string; artifact: ArtifactRef }[],
  ): Promise<void>;
  release(tx: Transaction, holders: readonly string[]): Promise<void>;
}

export interface WriteDeps {
  readonly now: Clock;
  readonly ids: IdGenerator;
  readonly holds?: ArtifactHolds;
}
