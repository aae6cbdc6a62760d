import { hash } from "node:crypto";
import { runWithTimeLimit } from "@keelson/core-contracts";
import { createPacer } from "@keelson/database";
import type { Policy, Seen } from "@keelson/safety";
import { buildSignature, MATCHES_ALL } from "@keelson/safety";
import QuickLRU from "quick-lru";

const MAX_CACHED_SIGNATURES = 10_000;

/** A longer text may take so long that it needs a time limit. */
const MAX_UNTIMED_CHARACTERS = 100_000;
const TIME_LIMIT_MS = 4000;

/** Builds each text's signature once, however often a client resends the text. */
export interface Signer {
  find(digest: string): Uint8Array | undefined;
  /** Takes in a signature that another process has built. */
  keep(digest: string, signature: Uint8Array): void;
  sign(policy: Policy, seen: Seen, digest: string): Promise<Uint8Array>;
}

/** Names a text by all that its signature depends on. */
export const digestText = ({ kind, origin, text, arguments: given = "" }: Seen) =>
  hash("sha256", `${kind} ${origin} ${text}${given}`, "base64url").slice(0, 22);

export function createSigner(): Signer {
  const signatures = new QuickLRU<string, Uint8Array>({ maxSize: MAX_CACHED_SIGNATURES });
  const pace = createPacer();

  return {
    find: (digest) => signatures.get(digest),
    keep: (digest, signature) => void signatures.set(digest, signature),

    async sign(policy, seen, digest) {
      const known = signatures.get(digest);
      if (known) return known;
      await pace();
      const signature = buildInTime(policy, seen);
      signatures.set(digest, signature);
      return signature;
    },
  };
}

/** A text that cannot be indexed is read at each search, under the search's own time limit. */
function buildInTime(policy: Policy, seen: Seen): Uint8Array {
  const build = () => buildSignature(policy, seen);
  try {
    if (seen.text.length <= MAX_UNTIMED_CHARACTERS) return build();
    return runWithTimeLimit(TIME_LIMIT_MS, build, () => new Error("Indexing took too long."));
  } catch {
    return MATCHES_ALL;
  }
}
