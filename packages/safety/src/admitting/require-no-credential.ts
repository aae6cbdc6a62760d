import { defineFaults } from "@keelson/core-contracts";
import { redactValue } from "./redact-value.js";

const credentialFault = defineFaults({ credential_refused: "invalid" });

/** For a value that will be stored and run. The store keeps no credential, and blacking one out would change what runs. */
export async function requireNoCredential(what: string, value: unknown): Promise<void> {
  const [kind] = (await redactValue(value)).kinds;
  if (!kind) return;
  const advice = "Give it to the tool in its environment instead.";
  throw credentialFault(
    "credential_refused",
    `${what} has a credential in it (${kind}), and would be stored. ${advice}`,
  );
}
