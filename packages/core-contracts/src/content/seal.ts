import { hash } from "node:crypto";
import canonicalize from "canonicalize";
import { nanoid } from "nanoid";
import { coreFault, messageOf } from "../faults/fault.js";

const MAX_BODY_BYTES = 16 * 1024 * 1024;

/** What a store keeps apart from its records, and deletes on erasure. */
export interface Content {
  /** RFC 8785 canonical JSON. */
  readonly body: string;
  readonly salt: string;
  /** Unsalted, so that equal content can be found. */
  readonly fingerprint: string;
}

export interface Sealed extends Content {
  /** The content address. Without the salt it cannot confirm a guess at the content. */
  readonly digest: string;
}

export const sha256 = (text: string): string => hash("sha256", text);

/** RFC 8785: equal values give equal text. */
export const canonicalJson = (value: unknown): string => canonicalize(value) ?? "null";

export function seal(value: unknown): Sealed {
  let body: string;
  try {
    body = canonicalJson(value);
    // A function or a hole in a list comes out as no JSON, and would break every later read.
    if (/undefined|[[,],|,\]/.test(body)) JSON.parse(body);
  } catch (cause) {
    throw coreFault("invalid_input", `A record must be plain JSON: ${messageOf(cause)}.`, {
      cause,
    });
  }
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) {
    throw coreFault("input_too_large", "A record may hold at most 16 MiB. Split it up.");
  }
  const salt = nanoid(22);
  const fingerprint = sha256(body);
  return { body, salt, fingerprint, digest: sha256(salt + fingerprint) };
}

export function isSealedBy(digest: string, { body, salt, fingerprint }: Content): boolean {
  return sha256(body) === fingerprint && sha256(salt + fingerprint) === digest;
}
