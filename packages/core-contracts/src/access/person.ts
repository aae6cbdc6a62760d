import type { Sensitivity } from "../provenance/sensitivity.js";

/** What other packages need to know about a person in the entity graph, to find text that mentions them. */
export interface Person {
  readonly id: string;
  /** Every id under which they have acted. */
  readonly identities: readonly string[];
  /** Their name, if they have been given one, and then their aliases. */
  readonly names: readonly string[];
  /** In each relationship, `to` is one of the other person's `identities`. */
  readonly relationships: readonly { relation: string; to: string; sensitivity: Sensitivity }[];
}
