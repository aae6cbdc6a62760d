import { mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getErrorMessage, sha256 } from "@keelson/core-contracts";
import { type Policy, parsePolicy, restorePolicy } from "@keelson/safety";
import { runtimeFault } from "../faults.js";
import type { Environment } from "./config-file.js";
import { expandHome, resolveHome } from "./home.js";
import { readText } from "./read-text.js";

/** Returns the policy's path: the given one, `KEELSON_POLICY`, or `policy.yaml` in the home folder. */
export const resolvePolicyFile = (env: Environment, given = env.KEELSON_POLICY) =>
  given ? expandHome(given) : join(resolveHome(env), "policy.yaml");

/** A copy holds the policy twice: as text, and as JSON with every default. */
const MAX_COPY_MIB = 32;

/** Reads and checks a policy file. */
export const readPolicy = (file: string) => parsePolicy(readText(file), file);

const toStalePolicyFault = (cause: unknown) =>
  runtimeFault("config_invalid", `${getErrorMessage(cause)} The last good policy still holds.`, {
    cause,
  });

/**
 * Returns a function that gives the file's current policy. The file must be valid at first. A later
 * mistake is reported once, and the last good policy stays in force.
 */
export function followPolicy(file: string, onError: (error: unknown) => void): () => Policy {
  const readStamp = () => {
    const { ino, size, ctimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
    return `${ino} ${size} ${ctimeMs}`;
  };
  let stamp = readStamp();
  let policy = readPolicy(file);
  return () => {
    try {
      const before = stamp;
      stamp = readStamp();
      if (stamp !== before) policy = readPolicy(file);
    } catch (error) {
      onError(toStalePolicyFault(error));
    }
    return policy;
  };
}

/** The valid policies that a process has loaded, by their files. */
export type LoadedPolicies = Map<string, { readonly text: string; readonly policy: Policy }>;

/**
 * Does what `followPolicy` does, for hooks, which any process may answer. The last good policy is kept in
 * the home folder, which also spares the same `build` from parsing an unchanged file.
 */
export function loadLastGoodPolicy(
  file: string,
  { home, build, loaded }: { home: string; build: string; loaded?: LoadedPolicies },
  onError: (error: unknown) => void,
): Policy {
  const copy = join(home, "last-good", `${sha256(file).slice(0, 16)}.json`);
  const readCopy = () =>
    ignoreFailure(() => {
      const { text, by, ...data } = JSON.parse(readText(copy, MAX_COPY_MIB));
      // Another build's copy has that build's presets, so only its text is kept.
      return by === build
        ? { text, policy: restorePolicy(data) }
        : { policy: parsePolicy(text, file) };
    });

  try {
    const text = readText(file);
    const inMemory = loaded?.get(file);
    if (inMemory?.text === text) return inMemory.policy;
    const kept = readCopy();
    const policy = kept && text === kept.text ? kept.policy : parsePolicy(text, file);
    loaded?.set(file, { text, policy });
    if (policy === kept?.policy) return policy;
    const { definition, inherited } = policy;
    ignoreFailure(() => {
      mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
      writeFileSync(
        `${copy}.${process.pid}`,
        JSON.stringify({ text, definition, inherited, by: build }),
        { mode: 0o600 },
      );
      renameSync(`${copy}.${process.pid}`, copy);
    });
    return policy;
  } catch (error) {
    const kept = readCopy();
    if (!kept) throw error;
    onError(toStalePolicyFault(error));
    return kept.policy;
  }
}

/** The copy may fail to be read or written, since it is not needed while the file is valid. */
function ignoreFailure<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
