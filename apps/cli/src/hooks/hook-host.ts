import type { Environment, Keelson } from "@keelson/runtime";
import type { HookGate } from "@keelson/runtime/gate";
import type { HookOptions } from "./hook-options.js";

/** The checkpoint, with the policy as its file has it now. */
export interface OpenedGate {
  readonly gate: HookGate;
  /** A mistake in the policy file, which the last good one has covered for. */
  readonly warning?: string;
}

/** Opens what a hook works with, as that hook's own environment describes it. */
export interface HookHost {
  withGate<Result>(env: Environment, use: (opened: OpenedGate) => Promise<Result>): Promise<Result>;
  withKeelson<Result>(
    env: Environment,
    use: (keelson: Keelson) => Promise<Result>,
  ): Promise<Result>;
  /** Whether an embedding model stays loaded from one hook to the next. */
  readonly keepsModels: boolean;
}

/** A hook that is being answered. */
export interface Hook extends HookOptions {
  readonly host: HookHost;
}
