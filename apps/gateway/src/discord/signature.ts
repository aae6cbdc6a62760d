import { createPublicKey, verify } from "node:crypto";
import { gatewayFault } from "../faults.js";

/**
 * Discord sets no limit on a signature's age. This one refuses a replayed request, even after its
 * id has been erased.
 */
const MAX_AGE_SECONDS = 300;

/** Discord signs the timestamp and the body's very bytes with Ed25519, and tests that a wrong signature gets 401. */
export function requireSignature(headers: Headers, body: Buffer, publicKey: string, now: number) {
  const signature = headers.get("x-signature-ed25519") ?? "";
  const timestamp = headers.get("x-signature-timestamp") ?? "";
  const x = Buffer.from(publicKey, "hex").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const signed = Buffer.concat([Buffer.from(timestamp), body]);
  if (
    !/^[0-9a-f]{128}$/i.test(signature) ||
    !verify(null, signed, key, Buffer.from(signature, "hex"))
  )
    throw gatewayFault("signature_invalid", "The signature is not that of this channel's key.");
  if (!(Math.abs(now / 1000 - Number(timestamp)) <= MAX_AGE_SECONDS))
    throw gatewayFault("signature_invalid", "The signature is over five minutes off this clock.");
}
