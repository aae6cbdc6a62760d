import type { Environment } from "@keelson/runtime";

/** Room for a result that holds a whole PDF, in base64. */
export const MAX_PAYLOAD_MIB = 64;

/** Inside the timeout that is installed, after which a client would let the call through. */
export const DEADLINE_MS = 12_000;

/** All that a hook's process knows, but for its stdin. Nothing else may decide its answer. */
export interface HookRequest {
  /** Unique to one start of a hook. Two processes that work on it record it once. */
  readonly id: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The id of the process that started the hook. */
  readonly parent?: number;
  readonly env: Environment;
}

/** What a client sent to a hook. */
export interface HookInput {
  /** A little more than the limit, if there was more. */
  readonly bytes: Buffer;
  /** When the answer is due, in milliseconds since 1970. */
  readonly dueAt: number;
}

/** What a hook's process is to print, and how it is to end. */
export interface HookAnswer {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
  /** The client's name for the event. */
  readonly event: string;
  /** The deadline passed, and the work that is still under way must be stopped. */
  readonly isLate?: boolean;
}
