import { withTimeout } from "@keelson/core-contracts";
import { memoryFault } from "./faults.js";

export const waitForModel = <Result>(
  { name, seconds, signal }: { name: string; seconds: number; signal?: AbortSignal },
  ask: (signal: AbortSignal) => Promise<Result>,
) =>
  withTimeout(seconds * 1000, signal, ask, () =>
    memoryFault("model_slow", `The ${name} did not answer in ${seconds} s.`),
  );
