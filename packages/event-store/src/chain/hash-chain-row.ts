import { sha256 } from "@keelson/core-contracts";
import type { ChainRow } from "../storage/tables.js";

/**
 * The order of these fields is part of the stored format. The version is left out because the
 * link to the previous event already fixes it, which lets `verify` tell moved from altered.
 */
export function hashChainRow(row: Omit<ChainRow, "hash" | "version">): string {
  return sha256(
    JSON.stringify([
      row.previous_hash,
      row.id,
      row.project,
      row.stream,
      row.type,
      row.type_version,
      row.time,
      row.recorded_at,
      row.actor,
      row.origin,
      row.sensitivity,
      row.correlation_id,
      row.cause_id,
      row.artifacts,
      row.digest,
    ]),
  );
}
