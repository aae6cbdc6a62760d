import { sha256 } from "@keelson/core-contracts";

/**
 * The hashes of a payload's own `endUser` and `conversation` fields, by which an index finds it.
 * They are in the payload's row, and so are erased with it.
 */
export interface FilingColumns {
  readonly end_user: number | null;
  readonly conversation: number | null;
  /** Null if the payload was not at hand, as for one that an earlier release stored. */
  readonly is_filed: 1 | null;
}

export const UNFILED: FilingColumns = { end_user: null, conversation: null, is_filed: null };

export const hashFiling = (name: string) => Number.parseInt(sha256(name).slice(0, 11), 16);

export function toFilingColumns(payload: unknown): FilingColumns {
  const { endUser, conversation } = (payload ?? {}) as Record<string, unknown>;
  return {
    end_user: typeof endUser === "string" ? hashFiling(endUser) : null,
    conversation: typeof conversation === "string" ? hashFiling(conversation) : null,
    is_filed: 1,
  };
}
