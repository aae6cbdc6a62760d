import type { Sensitivity } from "../provenance/sensitivity.js";

/** A person whom the entity graph knows, as far as it takes to find what is said of them. */
export interface Person {
  readonly id: string;
  /** Every id under which they have acted. */
  readonly identities: readonly string[];
  /** Their name, if they have been given one, and then their aliases. */
  readonly names: readonly string[];
  /** `to` is among the other's identities. */
  readonly relationships: readonly { relation: string; to: string; sensitivity: Sensitivity }[];
}
