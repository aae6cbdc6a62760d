import { mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getErrorMessage, sha256 } from "@keelson/core-contracts";
import { definePolicy, type Policy, parsePolicy, restorePolicy } from "@keelson/safety";
import { runtimeFault } from "../faults.js";
import type { Environment } from "./config-file.js";
import { expandHome, homeOf } from "./home.js";
import { readText } from "./read-text.js";

export const policyFileOf = (env: Environment, given = env.KEELSON_POLICY) =>
  given ? expandHome(given) : join(homeOf(env), "policy.yaml");

/** A copy holds the policy twice: as text, and as JSON with every default. */
const MAX_COPY_MIB = 32;

export const readPolicy = (file: string) => parsePolicy(readText(file), file);

const keptOld = (cause: unknown) =>
  runtimeFault("config_invalid", `${getErrorMessage(cause)} The last good policy still holds.`, {
    cause,
  });

/** The file's policy as it is now. It must be good at first. After that, a mistake is told once, and changes nothing. */
export function followPolicy(file: string, onError: (error: unknown) => void): () => Policy {
  const stampOf = () => {
    const { ino, size, ctimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
    return `${ino} ${size} ${ctimeMs}`;
  };
  let stamp = stampOf();
  let policy = readPolicy(file);
  return () => {
    try {
      const before = stamp;
      stamp = stampOf();
      if (stamp !== before) policy = readPolicy(file);
    } catch (error) {
      onError(keptOld(error));
    }
    return policy;
  };
}

/** The same for a process that lasts one call. Its copy in the home folder also saves the same `build` from reading the file again. */
export function lastGoodPolicy(
  file: string,
  { home, build }: { home: string; build: string },
  onError: (error: unknown) => void,
): Policy {
  const copy = join(home, "last-good", `${sha256(file).slice(0, 16)}.json`);
  const kept = attempt(() => {
    const { text, definition, by } = JSON.parse(readText(copy, MAX_COPY_MIB));
    return by === build
      ? { text, policy: restorePolicy(definition) }
      : { policy: definePolicy(definition) };
  });

  try {
    const text = readText(file);
    if (kept && text === kept.text) return kept.policy;
    const policy = parsePolicy(text, file);
    attempt(() => {
      mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
      writeFileSync(
        `${copy}.${process.pid}`,
        JSON.stringify({ text, definition: policy.definition, by: build }),
        { mode: 0o600 },
      );
      renameSync(`${copy}.${process.pid}`, copy);
    });
    return policy;
  } catch (error) {
    if (!kept) throw error;
    onError(keptOld(error));
    return kept.policy;
  }
}

/** The copy is never needed while the file itself is good. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
