import { hash } from "node:crypto";
import canonicalize from "canonicalize";
import { nanoid } from "nanoid";
import { coreFault, getErrorMessage } from "../faults/fault.js";

const MAX_BODY_BYTES = 16 * 1024 * 1024;

/**
 * A payload or body. A store keeps it apart from the record that it belongs to, and deletes it on
 * erasure.
 */
export interface StoredContent {
  /** RFC 8785 canonical JSON. */
  readonly body: string;
  readonly salt: string;
  /** The body's unsalted hash, by which equal content can be found. */
  readonly fingerprint: string;
}

/** Content that is ready to store, with the digest that its record keeps. */
export interface SealedContent extends StoredContent {
  /** The content address. Once the salt is erased, the digest cannot confirm a guess at the content. */
  readonly digest: string;
}

/** Returns the SHA-256 of a text, in hexadecimal. */
export const sha256 = (text: string): string => hash("sha256", text);

/** Serialises a value as RFC 8785 canonical JSON, so that equal values give equal text. */
export const toCanonicalJson = (value: unknown): string => canonicalize(value) ?? "null";

/**
 * Serialises, salts and hashes a value for storage. Throws if the value is not plain JSON, or is
 * over 16 MiB.
 */
export function sealContent(value: unknown): SealedContent {
  let body: string;
  try {
    body = toCanonicalJson(value);
    // A function, or a hole in a list, serialises to invalid JSON, which would break every later read.
    if (/undefined|[[,],|,\]/.test(body)) JSON.parse(body);
  } catch (cause) {
    throw coreFault("invalid_input", `A record must be plain JSON: ${getErrorMessage(cause)}.`, {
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

/** Whether stored content is exactly what `digest` was computed from. */
export function matchesDigest(digest: string, { body, salt, fingerprint }: StoredContent): boolean {
  return sha256(body) === fingerprint && sha256(salt + fingerprint) === digest;
}
