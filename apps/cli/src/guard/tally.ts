import { appendFileSync, existsSync, readFileSync } from "node:fs";

type TallyOutcome = "allow" | "ask" | "deny" | "redact" | "quarantine";

/** Records an outcome for the summary that `keelson manage` prints, if that command started this agent. */
export function recordOutcome(env: NodeJS.ProcessEnv, outcome: TallyOutcome): void {
  const { KEELSON_TALLY: file } = env;
  if (file && existsSync(file)) appendFileSync(file, `${outcome}\n`);
}

export type CallTally = Record<"allowed" | "held" | "denied" | "redacted" | "withheld", number>;

export function readTally(file: string): CallTally {
  const lines = readFileSync(file, "utf8").split("\n");
  const count = (outcome: TallyOutcome) => lines.filter((line) => line === outcome).length;
  return {
    allowed: count("allow"),
    held: count("ask"),
    denied: count("deny"),
    redacted: count("redact"),
    withheld: count("quarantine"),
  };
}
