import { constants, deflateSync, inflateSync } from "node:zlib";
import { type SealedContent, sha256 } from "@keelson/core-contracts";
import { journalFault } from "../faults.js";

/**
 * How a row holds a payload: as text in `body`, or in zlib's format in `compressed`. It has no
 * `fingerprint` unless an import or an earlier release gave it one, since the text gives that.
 */
export interface PayloadColumns {
  readonly salt: string | null;
  readonly fingerprint: string | null;
  readonly body: string | null;
  readonly compressed?: Uint8Array | null;
}

export type StoredContent = Omit<SealedContent, "digest">;

/** Below this many characters, compressing saves little beside the event's own row. */
const COMPRESS_FROM = 2048;

/** From this many, the fastest level is used, since the write lock is held meanwhile. */
const HURRY_FROM = 256 * 1024;

/** The columns to store for a payload. */
export function toPayloadColumns({ salt, body }: Pick<StoredContent, "salt" | "body">) {
  if (body.length < COMPRESS_FROM) return { salt, fingerprint: null, body, compressed: null };
  const level = body.length < HURRY_FROM ? constants.Z_DEFAULT_COMPRESSION : constants.Z_BEST_SPEED;
  return { salt, fingerprint: null, body: null, compressed: deflateSync(body, { level }) };
}

/** A payload's text, or null if the row has none. Throws if it is damaged, which is not the same as erased. */
export function readBody({ id, body, compressed }: PayloadColumns & { id: string }): string | null {
  if (body !== null || !compressed) return body;
  try {
    return inflateSync(compressed).toString();
  } catch (cause) {
    const message = `The payload of event ${id} cannot be read. Restore the store from a backup.`;
    throw journalFault("payload_damaged", message, { cause });
  }
}

/** A payload with its salt and its fingerprint, if the row has one. */
export function readContent(row: PayloadColumns & { id: string }): StoredContent | undefined {
  const body = readBody(row);
  if (body === null || row.salt === null) return undefined;
  return { body, salt: row.salt, fingerprint: row.fingerprint ?? sha256(body) };
}
