import { appendFileSync, existsSync, readFileSync } from "node:fs";

type Outcome = "allow" | "ask" | "deny" | "redact" | "quarantine";

/** Tells the `keelson manage` that started this agent, if one did. */
export function count(outcome: Outcome): void {
  const { KEELSON_TALLY: file } = process.env;
  if (file && existsSync(file)) appendFileSync(file, `${outcome}\n`);
}

export function readTally(file: string) {
  const lines = readFileSync(file, "utf8").split("\n");
  const of = (outcome: Outcome) => lines.filter((line) => line === outcome).length;
  return {
    allowed: of("allow"),
    held: of("ask"),
    denied: of("deny"),
    redacted: of("redact"),
    withheld: of("quarantine"),
  };
}
